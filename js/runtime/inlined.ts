// Reads a wasm binary that the build wrote into a string.
//
// Base64 spreads each byte over its neighbours, which hides repeats from gzip and makes the download
// a quarter larger. Here a byte always gives the same characters: one if it is among the binary's most
// common bytes, otherwise an escape and one more. All are printable ASCII.

/** The characters from `#` on stand for ranks, and the two after those are the escapes. */
const FIRST_DIGIT: number = 35;
const DIGITS: number = 90;

export interface InlinedBinary {
  /** All 256 byte values, from the most common to the least. */
  readonly ranking: readonly number[];
  readonly text: string;
}

export function unpack({ ranking, text }: InlinedBinary): Uint8Array<ArrayBuffer> {
  const bytes: Uint8Array<ArrayBuffer> = new Uint8Array(text.length);
  let length: number = 0;
  let page: number = 0;
  for (let index: number = 0; index < text.length; index++) {
    const digit: number = text.charCodeAt(index) - FIRST_DIGIT;
    if (digit >= DIGITS) {
      page = digit - DIGITS + 1;
    } else {
      bytes[length++] = ranking[page * DIGITS + digit];
      page = 0;
    }
  }
  return bytes.subarray(0, length);
}
