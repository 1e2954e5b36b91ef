// Files takes a moment to open after Ctrl K. What is typed meanwhile belongs in its search box.
let typed = "";
let listening = new AbortController();

export function keepTypingAhead(): void {
  takeTypedAhead();
  listening = new AbortController();
  const keep = ({ key, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (key.length === 1 && !ctrlKey && !metaKey) typed += key;
  };
  addEventListener("keydown", keep, listening);
}

export function takeTypedAhead(): string {
  const all = typed;
  typed = "";
  listening.abort();
  return all;
}
