import { Button, FileInput, Group, Stack, Textarea, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { mostZoneFileBytes, type ZonePreview } from '@trimtab/console-core';
import { useState, type ReactNode } from 'react';
import { given, useFields } from '../components/fields.ts';
import { Failure } from '../components/notices.tsx';
import { bytes } from '../components/values.tsx';
import { Section, View } from '../components/view.tsx';
import { call } from '../server/calls.ts';
import { ImportPreview } from './import-preview.tsx';

/** The server gets the file's very bytes, and reads them as the command line would. */
async function preview(file: File, zoneName: string | undefined): Promise<ZonePreview> {
  if (file.size > mostZoneFileBytes)
    throw new Error(`${file.name} is over ${bytes(mostZoneFileBytes)}. Use "trimtab import zone" for it.`);
  const content = btoa(
    Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(''),
  );
  return call('POST', 'dns/zone-file', {}, { fileName: file.name, content, zoneName });
}

export function ImportZone(): ReactNode {
  const [file, setFile] = useState<File | null>(null);
  const [{ text, zoneName }, bind] = useFields({ text: '', zoneName: '' });
  const { mutate, data, error, isPending, reset } = useMutation({
    mutationFn: () => preview(file ?? new File([text], 'the text'), given(zoneName)),
  });
  return (
    <View title="Import a zone file">
      <Section title="The file">
        <form
          onChange={reset}
          onSubmit={(event) => {
            event.preventDefault();
            mutate();
          }}
        >
          <Stack>
            <FileInput
              label="File"
              description="A zone file, or an export from Route 53, Cloud DNS, Cloudflare, Azure or another provider."
              placeholder="Choose a file"
              clearable
              clearButtonProps={{ 'aria-label': 'Remove the file' }}
              value={file}
              onChange={setFile}
            />
            {!file && (
              <Textarea
                label="Or paste it"
                required
                rows={6}
                spellCheck={false}
                styles={{ input: { fontFamily: 'monospace' } }}
                {...bind('text')}
              />
            )}
            <TextInput
              label="Zone name"
              description="Needed only if the file does not say it."
              placeholder="example.com"
              maw={360}
              {...bind('zoneName')}
            />
            {error && <Failure title="The file cannot be imported" error={error} />}
            <Group justify="end">
              <Button type="submit" variant={data ? 'default' : 'filled'} loading={isPending}>
                Preview
              </Button>
            </Group>
          </Stack>
        </form>
      </Section>
      {data && <ImportPreview preview={data} />}
    </View>
  );
}
