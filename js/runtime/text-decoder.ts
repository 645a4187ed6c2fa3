// The build puts this in place of the `TextDecoder` that generated glue constructs on import,
// because jsdom has none.

class PercentDecoder {
  decode(bytes: Uint8Array = new Uint8Array(0)): string {
    const escaped: string[] = Array.from(
      bytes,
      (byte: number): string => `%${byte.toString(16).padStart(2, '0')}`,
    );
    return decodeURIComponent(escaped.join(''));
  }
}

const Decoder: new () => PercentDecoder = globalThis.TextDecoder ?? PercentDecoder;

export { Decoder as TextDecoder };
