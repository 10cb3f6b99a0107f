import { isMap, parseDocument, type Node, type Scalar, type YAMLMap } from 'yaml';
import { code, page, table } from './markdown.ts';

type Values = YAMLMap<Scalar<string>, Node>;

const isMerge = ({ key }: Values['items'][number]): boolean => key.source === '<<';

/** A value's meaning is the comment above it. A map that is written on one line counts as one value. */
function valueRows(values: Values, prefix = ''): string[][] {
  return values.items.flatMap((pair, index) => {
    const { key, value } = pair;
    if (isMerge(pair)) return [];
    const path = prefix + key.value;
    // The parser gives the comment above a map's first entry to the map.
    const comment = key.commentBefore ?? (index === 0 ? values.commentBefore : undefined);
    const meaning = comment?.trim().replaceAll(/\s+/g, ' ');
    if (isMap(value) && !value.flow) {
      return [...(meaning ? [[code(path), '', meaning]] : []), ...valueRows(value as Values, `${path}.`)];
    }
    if (!meaning) throw new Error(`In values.yaml, ${path} needs a comment above it that says what it means.`);
    return [[code(path), code(JSON.stringify(value, null, 1).replaceAll(/\s+/g, ' ')), meaning]];
  });
}

export function valuesPage(valuesYaml: string): string {
  const section = (title: string, values: Values): string[] => [
    `## ${title}`,
    table(['Value', 'Default', 'Meaning'], valueRows(values)),
  ];
  const sections = (parseDocument(valuesYaml).contents as Values).items.flatMap(({ key, value }) => {
    const shared = (value as Values).items.find(isMerge)?.value;
    return [
      ...(isMap(shared) ? section('Every controller', shared as Values) : []),
      ...section(code(key.value), value as Values),
    ];
  });
  return page(
    "The chart's values",
    'charts/trimtab/values.yaml',
    'Each heading is a key at the top of your values. Those of "Every controller" go under a controller\'s name. ' +
      '[Installing](../install.md#values) has examples.',
    ...sections,
  );
}
