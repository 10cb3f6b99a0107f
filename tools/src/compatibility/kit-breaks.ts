// Compiles a program from kit-program.ts against the library as it is now.
import ts from 'typescript';
import { compile } from './compiler.ts';

/** tsc takes two types that differ by an optional property for the same, so those that are gone are looked for here. */
function removedProperties(checker: ts.TypeChecker, file: ts.SourceFile, check: ts.ArrowFunction): string[] {
  const seen = new Set<ts.Type>();
  const variants = (type: ts.Type): ts.Type[] => (type.isUnion() ? type.types : [type]);
  const propertiesOf = (type: ts.Type): ts.Symbol[] => variants(type).flatMap((each) => each.getProperties());
  const isCopied = (node: ts.Node | undefined): boolean => node?.getSourceFile() === file;
  const signaturesOf = (type: ts.Type): ts.Signature[] =>
    variants(type).flatMap((each) => [...each.getCallSignatures(), ...each.getConstructSignatures()]);
  const partsOf = (signature: ts.Signature): ts.Type[] => [
    signature.getReturnType(),
    ...signature.parameters.map((parameter) => checker.getTypeOfSymbol(parameter)),
  ];

  function* compare(released: ts.Type, current: ts.Type | undefined, path: string): Generator<string> {
    if (!current || current.flags & ts.TypeFlags.Any || seen.has(released)) return;
    seen.add(released);
    for (const before of propertiesOf(released).filter(({ declarations }) => declarations?.some(isCopied))) {
      const [after, place] = [propertiesOf(current).find(({ name }) => name === before.name), `${path}.${before.name}`];
      if (after) yield* compare(checker.getTypeOfSymbol(before), checker.getTypeOfSymbol(after), place);
      else yield `${place}: is removed`;
    }
    const [before, after] = [signaturesOf(released)[0], signaturesOf(current)[0]];
    if (!before || !after || !isCopied(before.declaration)) return;
    for (const [index, part] of partsOf(before).entries()) yield* compare(part, partsOf(after)[index], `${path}()`);
  }

  const sides = [check.type, check.parameters[0]?.type].flatMap((node) => node ?? []);
  const [released, current] = (/^(typeof r|R)eleased/.test(sides[0]?.getText() ?? '') ? sides : sides.toReversed()).map(
    (node) => checker.getTypeFromTypeNode(node),
  );
  return released ? [...compare(released, current, '')] : [];
}

/** The functions in an export's namespace, each of which assigns between the export and its released copy. */
function checksIn(statement: ts.Statement): ts.ArrowFunction[] {
  const body = ts.isModuleDeclaration(statement) ? (statement.body as ts.ModuleBlock).statements : [];
  return body.flatMap((each) => (ts.isExpressionStatement(each) ? (each.expression as ts.ArrowFunction) : []));
}

/** What no longer compiles, as `export: why`. `path` is a place from which the program's imports resolve. */
export function kitBreaks(text: string, path: string): string[] {
  const program = compile([path], { verbatimModuleSyntax: false, erasableSyntaxOnly: false }, { [path]: text });
  const file = program.getSourceFile(path);
  if (!file) throw new Error(`Cannot compile ${path}.`);
  const errors = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];

  const findings = file.statements.flatMap((statement) => {
    const [name = ''] =
      /(?<=^(import \{ |namespace \$|interface |type |declare \w+ ))\w+/.exec(statement.getText()) ?? [];
    const removed = checksIn(statement).flatMap((check) => removedProperties(program.getTypeChecker(), file, check));
    const messages = errors
      .filter(({ start = 0 }) => start >= statement.pos && start < statement.end)
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n').replaceAll(/\s+/g, ' '));
    return [...removed.map((finding) => name + finding), ...messages.map((message) => `${name}: ${message}`)];
  });
  return [...new Set(findings)];
}
