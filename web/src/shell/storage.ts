/** JSON in the browser's storage, which may be full or switched off. */
export class Stored {
  private readonly prefix: string;

  constructor(scope: string) {
    this.prefix = `stet:${scope}:`;
  }

  get<T>(key: string, otherwise: T): T {
    try {
      return (JSON.parse(localStorage.getItem(this.prefix + key) ?? "null") as T | null) ?? otherwise;
    } catch {
      return otherwise;
    }
  }

  keys(start: string): string[] {
    try {
      const keys = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? "");
      return keys.filter((key) => key.startsWith(this.prefix + start)).map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }

  /** Null removes it. Says whether that worked. */
  set(key: string, value: unknown): boolean {
    try {
      if (value === null) localStorage.removeItem(this.prefix + key);
      else localStorage.setItem(this.prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }
}

/** What holds for every folder that this address serves. */
export const preferences: Stored = new Stored("preferences");
