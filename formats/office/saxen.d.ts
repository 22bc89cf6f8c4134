// saxen ships no types. These cover what is used here.
declare module 'saxen' {
  export class Parser {
    ns(prefixesByUri: Record<string, string>): this;
    on(event: 'openTag', listener: (name: string, attributes: () => Record<string, string>) => void): this;
    on(event: 'closeTag' | 'text' | 'cdata' | 'attention', listener: (value: string) => void): this;
    write(xml: string): this;
    end(): void;
  }
}
