/** The type of `Symbol.dispose` if the program's libraries declare it, and otherwise nothing. */
type DisposeKey = SymbolConstructor extends { readonly dispose: infer Key extends symbol }
  ? Key
  : never;

/** Lets `using` take an object, without making every program load the types for that. */
export type UsingSupport = Record<DisposeKey, () => void>;

function withSymbol(): new () => UsingSupport {
  class Base {}
  if (Symbol.dispose !== undefined) {
    Object.defineProperty(Base.prototype, Symbol.dispose, {
      configurable: true,
      writable: true,
      value(this: { dispose(): void }): void {
        this.dispose();
      },
    });
  }
  return Base as new () => UsingSupport;
}

/** The base of every class with a `dispose()`. It adds `Symbol.dispose` where the engine has it. */
export const Disposer: new () => UsingSupport = withSymbol();
