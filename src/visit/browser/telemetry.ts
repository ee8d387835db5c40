/** Hosts that serve only analytics, advertising or error tracking. Each stands for its subdomains too. */
const HOSTS = `
  google-analytics.com analytics.google.com googletagmanager.com googletagservices.com googleadservices.com
  googlesyndication.com doubleclick.net connect.facebook.net analytics.tiktok.com ads-twitter.com analytics.twitter.com
  snap.licdn.com px.ads.linkedin.com bat.bing.com clarity.ms mc.yandex.ru mc.yandex.com hm.baidu.com
  segment.io cdn.segment.com mixpanel.com mxpnl.com amplitude.com heapanalytics.com posthog.com rudderlabs.com
  hotjar.com hotjar.io fullstory.com mouseflow.com crazyegg.com smartlook.com logrocket.io lr-ingest.io lr-in.com
  plausible.io usefathom.com simpleanalyticscdn.com umami.is goatcounter.com gc.zgo.at matomo.cloud pirsch.io
  cloudflareinsights.com vercel-insights.com va.vercel-scripts.com stats.wp.com statcounter.com chartbeat.com
  chartbeat.net scorecardresearch.com quantserve.com omtrdc.net 2o7.net demdex.net hs-analytics.net track.hubspot.com
  munchkin.marketo.net pendo.io static.scarf.sh carbonads.com ethicalads.io
  sentry.io sentry-cdn.com bugsnag.com rollbar.com raygun.io raygun.com trackjs.com honeybadger.io airbrake.io
  nr-data.net js-agent.newrelic.com datadoghq-browser-agent.com browser-intake-datadoghq.com browser-intake-datadoghq.eu
  browser-intake-us3-datadoghq.com browser-intake-us5-datadoghq.com applicationinsights.azure.com
  dc.services.visualstudio.com go-mpulse.net
`
  .trim()
  .split(/\s+/);

/** The paths of trackers that a site hosts or proxies itself. */
const PATHS = [
  ...['/_vercel/insights/', '/_vercel/speed-insights/', '/cdn-cgi/rum', '/cdn-cgi/zaraz/', '/.netlify/scripts/rum'],
  ...[
    '/matomo.php',
    '/piwik.php',
    '/g/collect?',
    '/gtag/js?',
    '/gtm.js?',
    '/api/*/envelope/',
    'sentry_key=',
    '/i/v0/e/',
  ],
];

export interface Blocklist {
  /** URL patterns for the browser, which catch at least all that `blocks` refuses. */
  patterns: string[];
  blocks(url: string): boolean;
}

/** The requests that are never sent. A tracker's own site, crawled as `ownOrigin`, still gets its pages and scripts. */
export function createBlocklist(settings: { blockTelemetry: boolean; block: string[] }, ownOrigin: string): Blocklist {
  const ownHost = new URL(ownOrigin).hostname;
  const hosts = settings.blockTelemetry ? HOSTS.filter((host) => !isUnder(ownHost, host)) : [];
  const pieces = [...(settings.blockTelemetry ? PATHS : []), ...settings.block];
  return {
    patterns: [...hosts, ...pieces].map((piece) => `*${piece.replace(/[?\\]/g, '\\$&')}*`),
    blocks(url) {
      const { hostname } = new URL(url);
      return hosts.some((host) => isUnder(hostname, host)) || pieces.some((piece) => contains(url, piece));
    },
  };
}

function isUnder(hostname: string, domain: string): boolean {
  return hostname === domain || hostname.endsWith(`.${domain}`);
}

function contains(url: string, pattern: string): boolean {
  let from = 0;
  for (const part of pattern.split('*')) {
    const at = url.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return true;
}
