import { addUses, MAX_QUESTIONS, type Question, questionKey, type ScriptReport } from '../../model/questions.ts';

const MAX_PATH_STEPS = 4;
const MAX_ANSWERS = 100_000;
const STACK_FRAMES = 12;
/** A shorter answer is part of many strings by chance. */
const MIN_JOINED_CHARS = 8;
/** An id or an attribute's value in a selector. */
const SELECTED_VALUE = /#((?:[\w-]|\\.|\P{ASCII})+)|\[([\w-]+)\W?=["']?([^\]"']*)["']?\]/gu;

/** A name made from the clock or a random number, which no page can hold. */
const NONCE = /\d{12,}/g;

type Read = Pick<Question, 'about' | 'attribute' | 'urlPart'>;

/** Records what the page's scripts ask of the page, and follows the answers through the strings made from them. */
export class QuestionLog {
  #isIncomplete = false;
  #isBusy = false;
  #lastAnswer = '';
  readonly #questions = new Map<string, Question>();
  /** How a script last found each element. */
  readonly #paths = new WeakMap<Node, string[]>();
  /** The questions that a string is the answer to, or is made from. Strings have no identity, so this goes by value. */
  readonly #sources = new Map<string, Set<Question>>();
  readonly #isRecording: () => boolean;

  constructor(isRecording: () => boolean) {
    this.#isRecording = isRecording;
    // No script can be kept from reading `location`, or be seen to, so it counts as asked.
    const address: Question = { path: [], about: 'address', patterns: [] };
    this.#questions.set(questionKey(address), address);
    for (const value of [location.href, location.pathname]) this.#trace(value, [address]);
  }

  /** A look-up by selector within `scope` has found these elements. */
  found(scope: Node, selector: string, elements: Iterable<Node | null>): void {
    this.#record(() => {
      if (!scope.isConnected) return;
      const outer = scope instanceof Element ? this.#pathOf(scope) : [];
      const path = [...outer, this.#generalize(selector).replace(NONCE, '0')].slice(-MAX_PATH_STEPS);
      if (!this.#ask({ path, about: 'count' })) return;
      for (const element of elements) if (element) this.#paths.set(element, path);
    });
  }

  read(node: Node, read: Read, answer?: unknown): void {
    this.#record(() => {
      if (!node.isConnected) return;
      const holder = node instanceof Text ? node.parentElement : node;
      if (node instanceof Comment && read.about !== 'tag') this.#isIncomplete ||= isCalledByPage();
      if (!(holder instanceof Element) || (holder !== node && read.about === 'tag')) return;
      const isWalk = holder !== node || read.about === 'tag';
      const path = this.#pathOf(holder, isWalk ? '*' : undefined);
      const question = this.#ask({ ...read, path, about: holder === node ? read.about : 'own-text' });
      if (!question || typeof answer !== 'string') return;
      this.#trace(answer, [question]);
      this.#lastAnswer = answer;
    });
  }

  /** A script has worked on a string, and got `results`. `sought` is a string or a regular expression. */
  used(subject: unknown, use: Question['use'], results: unknown, sought?: () => RegExp | string): void {
    if (typeof subject !== 'string' || subject === '') return;
    this.#record(() => {
      const last = this.#lastAnswer;
      const isJoined = last.length >= MIN_JOINED_CHARS && subject.includes(last);
      const questions = this.#sources.get(subject) ?? (isJoined ? this.#sources.get(last) : undefined);
      if (!questions) return;
      const pattern = sought?.();
      const patterns = pattern instanceof RegExp ? [pattern.source] : pattern ? [pattern] : [];
      const isNew = (known: Question): boolean =>
        addUses({ ...known, patterns: [...known.patterns] }, { patterns, use });
      if ([...questions].some(isNew) && !isCalledByPage()) return;
      for (const question of questions) addUses(question, { patterns, use });
      for (const result of Array.isArray(results) ? results : [results])
        if (typeof result === 'string') this.#trace(result, questions);
    });
  }

  /** Whether the string is an answer or is made from one, and so differs from page to page. */
  isAnswer(value: string): boolean {
    return this.#sources.has(value);
  }

  /** A script has asked something that only a browser can answer. */
  giveUp(): void {
    this.#record(() => {
      this.#isIncomplete ||= isCalledByPage();
    });
  }

  report(): Omit<ScriptReport, 'styles'> {
    return { questions: [...this.#questions.values()], isIncomplete: this.#isIncomplete };
  }

  /** The log's own calls of the watched built-ins are not recorded. */
  #record(action: () => void): void {
    if (this.#isBusy || !this.#isRecording()) return;
    this.#isBusy = true;
    try {
      action();
    } finally {
      this.#isBusy = false;
    }
  }

  #ask(asked: Omit<Question, 'patterns'>): Question | undefined {
    const key = questionKey(asked);
    if (!this.#questions.has(key) && isCalledByPage()) {
      if (this.#questions.size < MAX_QUESTIONS) this.#questions.set(key, { ...asked, patterns: [] });
      else this.#isIncomplete = true;
    }
    return this.#questions.get(key);
  }

  #trace(value: string, questions: Iterable<Question>): void {
    if (value === '' || this.#sources.size >= MAX_ANSWERS) return;
    this.#sources.set(value, new Set([...(this.#sources.get(value) ?? []), ...questions]));
  }

  /** An element that a script has reached by walking the tree stands for all with its tag in the nearest one found. */
  #pathOf(element: Element, step = CSS.escape(element.localName)): string[] {
    const own = this.#paths.get(element);
    if (own) return own;
    if (element === document.body || element === document.documentElement) return [element.localName];
    let outer = element.parentElement;
    while (outer && !this.#paths.has(outer)) outer = outer.parentElement;
    return [...((outer && this.#paths.get(outer)) ?? []), step].slice(-MAX_PATH_STEPS);
  }

  /** A selector that is made from the page, as that of a link's target is, stands for all that could be. */
  #generalize(selector: string): string {
    return selector.replace(SELECTED_VALUE, (whole, id?: string, name = 'id', quoted = '') => {
      const value = (id ?? String(quoted)).replace(/\\(.)|^#/g, '$1');
      return this.isAnswer(value) || this.isAnswer(`#${value}`) ? `[${name}]` : whole;
    });
  }
}

/** Our own code calls the same built-ins. Unlike the page's, it has no address in a stack trace. */
function isCalledByPage(): boolean {
  const errors = Error as { stackTraceLimit?: number };
  const limit = errors.stackTraceLimit;
  errors.stackTraceLimit = STACK_FRAMES;
  const { stack } = new Error();
  errors.stackTraceLimit = limit;
  return typeof stack !== 'string' || stack.includes('://');
}
