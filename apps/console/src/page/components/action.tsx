import { Button, Modal, Tooltip, type ButtonProps } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { createContext, use, useEffect, type ReactNode } from 'react';
import { useDenial, type Needs } from '../server/access.ts';

/** Closes the dialog that a form is in. */
export const CloseDialog = createContext<(() => void) | undefined>(undefined);

/** Keeps the table row that a dialog belongs to, until the function that it returns is called. */
export const KeepRow = createContext<(() => () => void) | undefined>(undefined);

interface ActionProps extends Pick<ButtonProps, 'variant' | 'size' | 'loading'> {
  label: string;
  /** What it acts on, where several buttons have one label. */
  subject?: string;
  needs: Needs;
  /** Why it cannot be done just now, whoever asks. */
  unless?: string | false | undefined;
}

/** A button that is disabled stays in the order of the Tab key, so that its reason can be read without a mouse. */
export function Action({
  label,
  subject,
  needs,
  unless,
  onClick,
  ...look
}: ActionProps & { onClick: () => void }): ReactNode {
  const denial = useDenial(needs);
  const reason = denial ?? (unless || undefined);
  const isDisabled = denial === undefined || reason !== undefined;
  return (
    <Tooltip label={reason} disabled={!reason} multiline maw={320} events={{ hover: true, focus: true, touch: true }}>
      <Button
        variant="default"
        {...look}
        aria-label={subject && `${label} ${subject}`}
        aria-disabled={isDisabled}
        data-disabled={reason !== undefined || undefined}
        onClick={isDisabled ? undefined : onClick}
      >
        {label}
      </Button>
    </Tooltip>
  );
}

/** Opens its children in a dialog. They are made anew each time, from the object as it is then. */
export function DialogAction({ children, ...action }: ActionProps & { children: ReactNode }): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  const keepRow = use(KeepRow);
  useEffect(() => (isOpen ? keepRow?.() : undefined), [isOpen, keepRow]);
  const title = [action.label, action.subject].filter(Boolean).join(' ');
  return (
    <>
      <Action {...action} onClick={open} />
      {/* A stray click beside it must not throw away what was typed. */}
      <Modal opened={isOpen} onClose={close} title={<b>{title}</b>} size="lg" closeOnClickOutside={false}>
        <CloseDialog value={close}>{children}</CloseDialog>
      </Modal>
    </>
  );
}
