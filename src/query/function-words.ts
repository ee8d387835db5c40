import { foldText } from '../model/text.ts';

/** For each language, the words that turn keywords into a question. A page that answers it need not hold them. */
const FUNCTION_WORDS: Record<string, string> = {
  de: 'wie was warum wann wo welche welcher welches ich man wir kann soll ist sind der die das den dem ein eine einen einer mein meine zu mit von für in im',
  en: 'how what why when where which i my we you it is are do does can should a an the to of in on for with from into',
  es: 'cómo qué por cuándo dónde cuál puedo puede se es son el la los las un una mi de del en con para a',
  fr: 'comment quoi pourquoi quand où quel quelle que qu je j on peut puis est ce sont le la les l un une des mon ma de du d en dans avec pour à',
  it: 'come cosa perché quando dove quale posso può si è sono il lo la i le un una mio di del in con per a',
  ja: 'どう どの よう なぜ 何 する すれ には を は が に の で か です ます ば いい 方法',
  nl: 'hoe wat waarom wanneer waar welke ik je we kan moet is zijn de het een mijn te met van voor in',
  pl: 'jak co dlaczego kiedy gdzie który mogę można się jest są w z do na dla',
  pt: 'como que por quando onde qual eu posso pode se é são o os a as um uma meu de do da em no na com para',
  ru: 'как что почему когда где какой я мне можно могу это ли в на с из для по',
  zh: '如何 怎么 怎样 什么 为什么 哪里 我 可以 是 的 在 吗 一个',
};

/** One such word may be a keyword in another language, as `comment` and `os` are. */
const MIN_IN_QUESTION = 2;

const languages = Object.values(FUNCTION_WORDS).map((words) => new Set(foldText(words).split(' ')));

/** Those of a query's folded words that only make it a question, in the language that has the most of them. */
export function functionWordsIn(words: string[]): Set<string> {
  const [found = []] = languages
    .map((known) => words.filter((word) => known.has(word)))
    .sort((a, b) => b.length - a.length);
  return new Set(found.length >= MIN_IN_QUESTION && found.length < words.length ? found : []);
}
