/** The element that a selector names, which the page's own markup must hold. */
export function element<Kind extends Element = HTMLElement>(selector: string): Kind {
  const found: Kind | null = document.querySelector<Kind>(selector);
  if (found === null) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function chosenTool(): string {
  return element<HTMLInputElement>('[name=tool]:checked').value;
}

export const reducedMotion: MediaQueryList = matchMedia('(prefers-reduced-motion: reduce)');
