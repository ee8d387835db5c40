/** Marks the empty success that a page gets in place of the site's answer to a request that was refused. */
export const REFUSED_HEADER = 'x-render-crawl-refused';
