/** The bundler turns an imported style sheet into the page's own. The search box gets the text of its sheet. */
declare module '*.css' {
  const text: string;
  export default text;
}
