// Queries for the Python 3.11 documentation, each with the one page that it should find. Model-labelled.

/** The ranking was tuned on these. */
export const TUNING = {
  'module name': {
    json: 'library/json',
    os: 'library/os',
    re: 'library/re',
    asyncio: 'library/asyncio',
    datetime: 'library/datetime',
    'os.path': 'library/os.path',
    logging: 'library/logging',
    collections: 'library/collections',
    unittest: 'library/unittest',
    time: 'library/time',
    typing: 'library/typing',
    'urllib.request': 'library/urllib.request',
  },
  "title's words": {
    'built-in functions': 'library/functions',
    'data model': 'reference/datamodel',
    'regular expression howto': 'howto/regex',
    'virtual environments': 'library/venv',
    'temporary files': 'library/tempfile',
    'errors and exceptions': 'tutorial/errors',
    "what's new in python 3.11": 'whatsnew/3.11',
    glossary: 'glossary',
  },
  "heading's words": {
    'list comprehensions': 'tutorial/datastructures',
    'format specification mini-language': 'library/string',
    'string methods': 'library/stdtypes',
    'operator precedence': 'reference/expressions',
    'the with statement': 'reference/compound_stmts',
    'exception hierarchy': 'library/exceptions',
    'reading and writing files': 'tutorial/inputoutput',
    'strftime format codes': 'library/datetime',
    'itertools recipes': 'library/itertools',
    'mutual exclusion': 'library/argparse',
  },
  'name in the text': {
    namedtuple: 'library/collections',
    lru_cache: 'library/functools',
    ThreadPoolExecutor: 'library/concurrent.futures',
    deepcopy: 'library/copy',
    PYTHONPATH: 'using/cmdline',
  },
  'unfinished or misspelt': {
    subproc: 'library/subprocess',
    datacl: 'library/dataclasses',
    'logging cook': 'howto/logging-cookbook',
    argprase: 'library/argparse',
    multiprocesing: 'library/multiprocessing',
  },
};

/** Written at the same time, and first run once the tuning was over. */
export const HELD_OUT = {
  'module name': {
    csv: 'library/csv',
    sys: 'library/sys',
    socket: 'library/socket',
    random: 'library/random',
    'http.server': 'library/http.server',
    email: 'library/email',
  },
  "title's words": {
    'lexical analysis': 'reference/lexical_analysis',
    'coroutines and tasks': 'library/asyncio-task',
    'heap queue': 'library/heapq',
    'python on windows': 'using/windows',
  },
  "heading's words": {
    'truth value testing': 'library/stdtypes',
    'default argument values': 'tutorial/controlflow',
    'multiple inheritance': 'tutorial/classes',
    rotatingfilehandler: 'library/logging.handlers',
    'assert statement': 'reference/simple_stmts',
  },
  'name in the text': {
    rmtree: 'library/shutil',
    urlencode: 'library/urllib.parse',
    pbkdf2_hmac: 'library/hashlib',
  },
  'unfinished or misspelt': {
    configpar: 'library/configparser',
    threadding: 'library/threading',
  },
};
