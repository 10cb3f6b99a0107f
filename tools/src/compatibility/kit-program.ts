// Turns a library's declarations into a program that compiles only while the library still offers all of them.
//
// Each export gets a namespace with a copy of its declaration, and functions that assign between the copy and the
// library's own. A copy refers to other exports by importing them, as a user's program does. So a class with private
// members is still one type, and a change is reported once, at the export that has it.
import { basename } from 'node:path';
import ts from 'typescript';
import { compile } from './compiler.ts';

/** Users get values of these types and never build one, so they may gain members that are required. */
const onlyReceived = new Set(['Change', 'Run', 'WatchEvent', 'WorkItem']);
/** Users build these and never get one, so they may come to allow more. */
const isOnlyPassed = (name: string): boolean => name.endsWith('Options') || ['ApiRequest', 'Selection'].includes(name);

type TypeDeclaration = ts.InterfaceDeclaration | ts.TypeAliasDeclaration | ts.ClassDeclaration;

const textOf = (node: ts.Node): string => node.getText().replace(/^export (declare )?/, '$1');
const has = (member: ts.Declaration, flags: ts.ModifierFlags): boolean =>
  (ts.getCombinedModifierFlags(member) & flags) !== 0;
const listOf = (items: readonly string[] = []): string => (items.length > 0 ? `<${items.join(', ')}>` : '');
const parametersOf = ({ typeParameters }: TypeDeclaration): string => listOf(typeParameters?.map(textOf));
const argumentsOf = ({ typeParameters }: TypeDeclaration): string =>
  listOf(typeParameters?.map(({ name }) => name.text));

function nameOf(statement: ts.Statement): string | undefined {
  const declaration = ts.isVariableStatement(statement) ? statement.declarationList.declarations[0] : statement;
  return ts.getNameOfDeclaration(declaration as ts.Declaration)?.getText();
}

/** tsc lets a method narrow its parameters, but not a property that holds a function. So methods become properties. */
function membersOf(members: readonly (ts.ClassElement | ts.TypeElement)[]): string {
  const fromName = (member: ts.NamedDeclaration): string =>
    textOf(member)
      .replace(/^(static|abstract) /, '')
      .replace(/^(readonly \w+) =/, '$1:');
  const lines = [...Map.groupBy(members, (member) => member.name?.getText())].flatMap(([name = '', overloads]) => {
    if (!overloads.every((each) => ts.isMethodDeclaration(each) || ts.isMethodSignature(each)))
      return overloads.map(fromName);
    const signatures = overloads.map((each) => fromName(each).slice(name.length).replace(/^\?/, ''));
    return `${name}${overloads[0]?.questionToken ? '?' : ''}: { ${signatures.join(' ')} };`;
  });
  return lines.length === 0 ? '{}' : `{\n    ${lines.join('\n    ')}\n}`;
}

function publicMembers({ members }: ts.ClassDeclaration, isStatic: boolean): ts.ClassElement[] {
  const isHidden = (member: ts.ClassElement): boolean =>
    !member.name || ts.isPrivateIdentifier(member.name) || has(member, ts.ModifierFlags.NonPublicAccessibilityModifier);
  return members.filter((member) => !isHidden(member) && has(member, ts.ModifierFlags.Static) === isStatic);
}

function copyOfType(type: TypeDeclaration, name: string): string {
  if (ts.isTypeAliasDeclaration(type)) return `type ${name}${parametersOf(type)} = ${textOf(type.type)};`;
  const base = type.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
  const members = ts.isClassDeclaration(type) ? publicMembers(type, false) : type.members;
  const body = membersOf(members).replaceAll('): this;', `): ${name}${argumentsOf(type)};`);
  return `interface ${name}${parametersOf(type)} ${base ? `${textOf(base)} ` : ''}${body}`;
}

function isUnion(type: ts.TypeNode): boolean {
  if (ts.isParenthesizedTypeNode(type)) return isUnion(type.type);
  return ts.isUnionTypeNode(type) || (ts.isIntersectionTypeNode(type) && type.types.some(isUnion));
}

function checksOfType(type: TypeDeclaration, name: string): string[] {
  const aliased = ts.isTypeAliasDeclaration(type) ? type.type : undefined;
  // tsc cannot relate two conditional types before it knows their arguments, so only the parameters are held.
  if (aliased && ts.isConditionalTypeNode(aliased))
    return [`type Released${parametersOf(type)} = ${name}${argumentsOf(type)};`];
  const [current, released] = [name + argumentsOf(type), `Released${argumentsOf(type)}`];
  const isBuilt = !ts.isClassDeclaration(type) && !onlyReceived.has(name);
  // A union may gain members.
  const mayWiden = isOnlyPassed(name) || (aliased !== undefined && isUnion(aliased));
  const isRead = !isBuilt || !mayWiden;
  return [
    copyOfType(type, 'Released'),
    ...(isRead ? [`${parametersOf(type)}(it: ${current}): ${released} => it;`] : []),
    ...(isBuilt ? [`${parametersOf(type)}(it: ${released}): ${current} => it;`] : []),
  ];
}

function copyOfConstructor(type: ts.ClassDeclaration, name: string): string {
  const declared = type.members.filter((member) => ts.isConstructorDeclaration(member));
  const base = type.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0]?.expression;
  const implicit = base ? `...args: ConstructorParameters<typeof ${textOf(base)}>` : '';
  const callable = declared.filter((each) => !has(each, ts.ModifierFlags.NonPublicAccessibilityModifier));
  const lists = declared.length > 0 ? callable.map(({ parameters }) => parameters.map(textOf).join(', ')) : [implicit];
  const signatures = lists.map((list) => `new ${parametersOf(type)}(${list}): ${name}${argumentsOf(type)};`);
  return `declare const released: { ${signatures.join(' ')} } & ${membersOf(publicMembers(type, true))};`;
}

function isType(statement: ts.Statement): statement is TypeDeclaration {
  return (
    ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement) || ts.isClassDeclaration(statement)
  );
}

function checksOf(name: string, declarations: ts.Statement[], isValue: boolean): string {
  const values = declarations.flatMap((each) => {
    if (!isValue) return [];
    if (ts.isClassDeclaration(each)) return copyOfConstructor(each, name);
    return isType(each) ? [] : textOf(each).replace(/(?<=^declare \w+ )\w+/, 'released');
  });
  const lines = [
    ...declarations.filter(isType).flatMap((type) => checksOfType(type, name)),
    ...(values.length > 0 ? [...values, `(it: typeof ${name} = ${name}): typeof released => it;`] : []),
  ];
  return `namespace $${name} {\n${lines.join('\n').replaceAll(/^/gm, '    ')}\n}`;
}

function emitDeclarations(entries: string[]): Map<string, ts.SourceFile> {
  const files = new Map<string, ts.SourceFile>();
  const program = compile(entries, {
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
    removeComments: true,
  });
  program.emit(undefined, (path, text) => {
    const withoutInlineImports = text.replaceAll(/import\("\.[^"]*"\)\./g, '');
    files.set(
      path.replace(/\.d\.ts$/, '.ts'),
      ts.createSourceFile(path, withoutInlineImports, ts.ScriptTarget.Latest, true),
    );
  });
  return files;
}

/** `entries` maps each name under which the library is imported to its file, which only re-exports. */
export function programAgainst(entries: Record<string, string>): string {
  const files = emitDeclarations(Object.values(entries));
  const statements = [...files.values()].flatMap((file) => [...file.statements]);
  const declared = Map.groupBy(statements, nameOf);
  const [imports, checks] = [[] as string[], [] as string[]];
  const inScope = new Set<string>();

  for (const [specifier, path] of Object.entries(entries)) {
    for (const { exportClause, isTypeOnly } of files.get(path)?.statements.filter(ts.isExportDeclaration) ?? []) {
      if (!exportClause || !ts.isNamedExports(exportClause))
        throw new Error(`${basename(path)} must name each export.`);
      for (const {
        name: { text: name },
        isTypeOnly: isTypeName,
      } of exportClause.elements) {
        inScope.add(name);
        imports.push(`import { ${name} } from '${specifier}';`);
        checks.push(checksOf(name, declared.get(name) ?? [], !isTypeOnly && !isTypeName));
      }
    }
  }

  // What the copies name and the library does not export: its own declarations, and those of other packages.
  const foreign = new Map<string, string>();
  for (const { importClause, moduleSpecifier } of statements.filter(ts.isImportDeclaration)) {
    const bindings = importClause?.namedBindings;
    if (!bindings || textOf(moduleSpecifier).includes('./')) continue;
    const from = `from ${textOf(moduleSpecifier)};`;
    if (ts.isNamespaceImport(bindings)) foreign.set(bindings.name.text, `import ${textOf(bindings)} ${from}`);
    else for (const each of bindings.elements) foreign.set(each.name.text, `import { ${textOf(each)} } ${from}`);
  }
  // The loop also reads the copies that it appends.
  for (const text of checks) {
    for (const [name] of text.matchAll(/\b[A-Z]\w*|(?<=typeof )\w+|\w+(?=\.[a-zA-Z])/g)) {
      if (inScope.has(name)) continue;
      inScope.add(name);
      const line = foreign.get(name);
      if (line) imports.push(line);
      else
        checks.push(
          ...(declared.get(name) ?? []).map((each) => (isType(each) ? copyOfType(each, name) : textOf(each))),
        );
    }
  }
  return `${[...new Set([...imports, ...checks])].join('\n')}\n`;
}
