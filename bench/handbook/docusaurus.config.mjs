export default {
  title: 'Field guide',
  url: process.env.SITE_ORIGIN,
  baseUrl: '/',
  trailingSlash: true,
  future: { v4: true },
  // Without a sitemap, every contender has to find the pages by their links.
  presets: [['classic', { docs: { routeBasePath: '/' }, blog: false, sitemap: false }]],
  themeConfig: {
    navbar: { title: 'Field guide', items: [{ to: '/', label: 'Contents' }] },
    footer: { style: 'dark', copyright: 'Generated for a benchmark.' },
  },
};
