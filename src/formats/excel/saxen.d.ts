// The part of saxen that is used here. It ships no declarations.

declare module "saxen" {
  export class Parser {
    on(event: "openTag", handle: (name: string, attributes: () => Record<string, string | undefined>) => void): this;
    on(event: "text", handle: (text: string) => void): this;
    parse(xml: string): void;
  }
}
