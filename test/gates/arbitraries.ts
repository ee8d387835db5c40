import fc from 'fast-check';

export const SEEDED = { seed: 9309, numRuns: 3000 };

const AWKWARD =
  String.raw`/ / . .. % %2 %2e %2F %25 %41 %7e %ff 4 1 a B é 😀 ? & = + # #/ #! ; | ^ [ ' * $ \ @ :`.split(' ');

/** Text made of the pieces that URL handling tends to get wrong. */
export const awkwardText: fc.Arbitrary<string> = fc.string({
  unit: fc.constantFrom(...AWKWARD, ' ', '\ud800', ';jsessionid=1', 'utm_source=x'),
  maxLength: 12,
});

export const awkwardUrl: fc.Arbitrary<string> = awkwardText.map((rest) => `https://site.test/${rest}`);
