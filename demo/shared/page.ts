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

/** A screen reader announces every write, so the same words are not written twice. */
export function write(selector: string, text: string): void {
  if (element(selector).textContent !== text) element(selector).textContent = text;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Shows a problem, with a programmer's details folded away. An empty text takes it down. */
export function showAlert(text: string, details: string = ''): void {
  const box: HTMLElement = element('.settings [role=alert]');
  box.textContent = text;
  if (details !== '') {
    const fold: HTMLElement = box.appendChild(document.createElement('details'));
    fold.append(
      Object.assign(document.createElement('summary'), { textContent: 'Details' }),
      details,
    );
  }
  if (text !== '') box.scrollIntoView({ block: 'nearest' });
}

/** Lets the digits pick a tool, wherever the focus is, but in a menu that has a use for them. */
export function pickToolsByDigit(): void {
  document.addEventListener('keydown', (event: KeyboardEvent): void => {
    if (event.altKey || event.ctrlKey || event.metaKey || !/^\d$/.test(event.key)) return;
    const options: HTMLOptionElement[] =
      event.target instanceof HTMLSelectElement ? [...event.target.options] : [];
    if (options.some(({ text }: HTMLOptionElement): boolean => text.startsWith(event.key))) return;
    document.querySelectorAll<HTMLElement>('[name=tool]')[Number(event.key) - 1]?.click();
  });
}
