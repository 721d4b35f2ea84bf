/** The service ignores the case of ASCII letters in a name, and of no others. */
export function folded(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/** Finds things by name as the service does: in any case, and the first of those that share one. */
export class NameTable<Value> {
  private readonly entries = new Map<string, [name: string, value: Value]>();

  constructor(entries: [name: string, value: Value][]) {
    for (const entry of entries) {
      if (!this.has(entry[0])) this.entries.set(folded(entry[0]), entry);
    }
  }

  has(name: string): boolean {
    return this.entries.has(folded(name));
  }

  get(name: string): Value | undefined {
    return this.entries.get(folded(name))?.[1];
  }

  /** As it was declared, or else as it is given. */
  spell(name: string): string {
    return this.entries.get(folded(name))?.[0] ?? name;
  }

  names(): string[] {
    return Array.from(this.entries.values(), ([name]) => name);
  }
}
