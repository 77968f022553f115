interface Window {
  /** Set by Ace's script, which is not a module. */
  ace: typeof import('ace-builds');
  trustedTypes?: {
    createPolicy(
      name: string,
      rules: { createHTML(text: string): string | null },
    ): { createHTML(text: string): string };
  };
}
