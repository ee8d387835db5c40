const CAMPAIGN = /^(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|mc_[ce]id|mkt_tok|gad_(?:source|campaignid))$/i;
const CLICK = /^(?:(?:g|d|fb|y|tw|tt)clid|msclkid|gclsrc|[gw]braid|srsltid|igshid|li_fat_id)$/i;
const VISITOR = /^(?:_ga|_gl|_hsenc|_hsmi|__hstc|__hssc|__hsfp|hsctatracking)$/i;
const SESSION = /^(?:jsessionid|phpsessid|aspsessionid[a-z]*|cfid|cftoken|oscsid|zenid)$/i;

/** Names such as `ref`, `source`, `sid` and `session_id` are left out on purpose: on some sites they select content. */
export function isTrackingParameter(name: string): boolean {
  return CAMPAIGN.test(name) || CLICK.test(name) || VISITOR.test(name) || SESSION.test(name);
}

export function withoutPathSession(path: string): string {
  return path.replace(/;jsessionid=[^/;]*/gi, '');
}
