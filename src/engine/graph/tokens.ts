import type { Node } from 'web-tree-sitter';
import { groupBy } from '../../base/groups.ts';
import { compareText } from '../../base/text.ts';
import { hashText } from './hash.ts';
import type { Role, Syntax } from './languages/language.ts';
import { AT_LOAD, type Meaning, STARS } from './meaning.ts';
import { calleeOf, changedBy, writerAround } from './writes.ts';

// Reduces a syntax tree to its tokens and their nesting. Wherever it is in doubt it keeps the text, which can only make an
// annotation stale.

/** White space inside these counts. */
const LITERAL =
  /^(?!concatenated)(\w+_)?(string|string_literal|char_literal|character_literal|rune_literal|regex|template_literal_type|text_block)$/;
const CALL =
  /^(call|call_expression|new_expression|await_expression|assignment_expression|augmented_assignment_expression|update_expression|decorator|class_static_block)$/;
const FUNCTION = /function|method|lambda|func_literal/;
/** A comma after the only item makes a tuple here, and a macro sees every token. */
const KEEPS_LAST_COMMA = /^(subscript|tuple_pattern|tuple_type|token_tree|token_tree_pattern|expression_statement)$/;
/** Members of these may end in a comma, a semicolon or nothing. */
const HAS_FREE_SEPARATORS = /^(object_type|interface_body)$/;
const MAX_DEPTH = 400;

interface Reading {
  tokens: string[];
  /** These are the names that the statement mentions. */
  words: Set<string>;
  /** It calls something outside any function, so it may have a side effect when it is loaded. */
  hasCall: boolean;
  /** These are the variables that it may change, each with the place where it does. */
  writes: { name: string; node: Node }[];
}

const isComment = ({ type }: Node): boolean => type.endsWith('comment') || type === 'line_continuation';

class TokenReader {
  private readonly code: string;
  private readonly syntax: Syntax;
  private readonly directive: RegExp;

  constructor(code: string, syntax: Syntax) {
    this.code = code;
    this.syntax = syntax;
    this.directive = syntax.directive(code);
  }

  counts(node: Node): boolean {
    return !isComment(node) || this.directive.test(node.text);
  }

  /** Returns the directives inside a statement whose tokens are not read. */
  directivesIn(statement: Node): string {
    return statement
      .descendantsOfType(['comment', 'line_comment', 'block_comment'])
      .flatMap((node) => (this.counts(node) ? node.text : []))
      .join();
  }

  read(statement: Node): Reading {
    const reading: Reading = { tokens: [], words: new Set(), hasCall: false, writes: [] };
    // The nesting of broken code cannot be trusted.
    if (statement.hasError) this.keepText(statement, reading);
    else this.visit(statement, reading, false, 0);
    return reading;
  }

  private keepText({ text }: Node, { tokens, words }: Reading, spelling = text): void {
    tokens.push(spelling);
    for (const word of text.match(/[\p{L}\d_$]+/gu) ?? []) words.add(word);
  }

  private isOptional(parent: string, children: Node[], at: number): boolean {
    const type = children[at]?.type;
    if (type === ';' || type === '\n') return !this.syntax.keepsSemicolons && !parent.startsWith('for');
    if (type !== ',') return false;
    const isLast = /^[)\]}>]$/.test(children[at + 1]?.type ?? '') && children[at - 1]?.isNamed === true;
    return HAS_FREE_SEPARATORS.test(parent) || (isLast && !KEEPS_LAST_COMMA.test(parent));
  }

  private visit(node: Node, reading: Reading, isInFunction: boolean, depth: number): void {
    const { type } = node;
    const { tokens, words } = reading;
    const spelling = this.syntax.spell?.(node);
    if (!isInFunction && CALL.test(type) && !this.syntax.pureCall?.test(calleeOf(node))) reading.hasCall = true;
    for (const name of changedBy(node, type)) reading.writes.push({ name, node });
    if (spelling !== undefined && !this.syntax.namesInStrings) {
      if (spelling !== '') tokens.push(spelling);
    } else if (spelling !== undefined || LITERAL.test(type) || isComment(node) || depth > MAX_DEPTH)
      this.keepText(node, reading, spelling);
    else if (node.childCount > 0) this.visitChildren(node, reading, isInFunction || FUNCTION.test(type), depth + 1);
    else {
      const { text } = node;
      tokens.push(text);
      if (type === 'field_identifier') words.add(`.${text}`);
      if (type.includes('identifier') && type !== 'property_identifier') words.add(text);
    }
  }

  private visitChildren(node: Node, reading: Reading, isInFunction: boolean, depth: number): void {
    const { type, children: all } = node;
    const children = all.filter((child) => this.counts(child));
    // Parentheses are left out, since the tree already shows the grouping. They are kept where they change the meaning:
    // around an optional chain, and in Rust's `(a.b)()`, which calls a field and not a method.
    const inner = type === 'parenthesized_expression' && children.length === 3 ? children[1] : undefined;
    const callsField = inner?.type === 'field_expression' && node.parent?.type === 'call_expression';
    if (inner && !callsField && !/\?\.|use strict/.test(node.text)) {
      this.visit(inner, reading, isInFunction, depth);
      return;
    }
    reading.tokens.push(`\x01${node.typeId}`);
    let end = node.startIndex;
    let at = 0;
    for (const child of all) {
      this.addGap(this.code.slice(end, child.startIndex), type, reading);
      end = child.endIndex;
      if (child !== children[at]) continue;
      if (!this.isOptional(type, children, at++)) this.visit(child, reading, isInFunction, depth);
    }
    this.addGap(this.code.slice(end, node.endIndex), type, reading);
    reading.tokens.push('\x02');
  }

  /** A grammar can leave text out of the tree. Between JSX tags, a space counts unless it holds a line break. */
  private addGap(gap: string, parent: string, { tokens }: Reading): void {
    if (gap.replaceAll('\\\n', '').trim() !== '' || (parent === 'jsx_element' && /^[ \t]+$/.test(gap)))
      tokens.push(gap);
  }
}

export function readMeaning(root: Node, code: string, syntax: Syntax): Meaning {
  const reader = new TokenReader(code, syntax);
  const parts = new Map<string, { texts: string[]; uses: Set<string> }>();
  const sequence: string[] = [];
  const declared = new Set<string>();
  let directive = '';
  const allWrites: Reading['writes'] = [];
  let unordered: NonNullable<Role['bindings']> = [];
  const addTo = (name: string, text: string, uses: Iterable<string>): void => {
    const part = parts.get(name) ?? { texts: [], uses: new Set() };
    parts.set(name, part);
    part.texts.push(text);
    for (const word of uses) part.uses.add(word);
  };
  const endImports = (): void => {
    // Of two imports with one name the later wins, so those keep their order.
    for (const { name, source, uses } of unordered.sort((a, b) =>
      compareText(a.name || a.source, b.name || b.source),
    )) {
      sequence.push(`${name} ${source}`);
      addTo(name, source, uses ? [uses] : []);
    }
    unordered = [];
  };

  const statements = root.isError ? [root] : (syntax.statementsOf?.(root) ?? root.namedChildren);
  for (const statement of statements.filter((node) => reader.counts(node) && node.type !== 'empty_statement')) {
    const role = statement.hasError || isComment(statement) ? { runs: true } : syntax.roleOf(statement, code);
    if (role.bindings) {
      const directives = reader.directivesIn(statement);
      unordered.push(...role.bindings.map((binding) => ({ ...binding, source: binding.source + directives })));
      continue;
    }
    endImports();
    const { tokens, words, hasCall, writes } = reader.read(statement);
    // A directive such as `//go:embed` is about the statement after it.
    const hash = hashText(directive + JSON.stringify(tokens));
    directive = isComment(statement) ? hash : '';
    sequence.push(hash);
    const names = [
      ...(role.declares ?? []),
      ...(role.isStar ? [STARS] : []),
      ...((role.runs ?? hasCall) ? [AT_LOAD] : []),
    ];
    for (const name of names) addTo(name, hash, words);
    for (const name of role.declares ?? []) declared.add(name);
    for (const write of writes) allWrites.push(write);
  }
  endImports();
  // Whoever reads a variable of the module depends on each function that writes it.
  const writers = allWrites.flatMap(({ name, node }) => (declared.has(name) ? { name, node: writerAround(node) } : []));
  for (const same of groupBy(writers, ({ node }) => node.id).values()) {
    const { tokens, words } = reader.read(same[0]?.node ?? root);
    const hash = hashText(JSON.stringify(tokens));
    for (const name of new Set(same.map((writer) => writer.name))) addTo(name, hash, words);
  }
  const entries = [...parts].map(([name, { texts, uses }]) => [
    name,
    [hashText(texts.join('\n')), ...[...uses].filter((word) => word !== name && word !== 'default' && parts.has(word))],
  ]);
  return { hash: hashText(sequence.join('\n')), parts: Object.fromEntries(entries) };
}
