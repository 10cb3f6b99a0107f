import { Alert, AppShell, Burger, Button, Container, Group, NavLink, Stack, Text } from '@mantine/core';
import { useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { useDisclosure, useMediaQuery } from '@mantine/hooks';
import { Link, Outlet, useLocation } from '@tanstack/react-router';
import { DNSZone, SecretManagerConfig, SignalProcessing, SupabaseInstance } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { View } from '../components/view.tsx';
import { useNamespace } from '../navigation/search.ts';
import { call } from '../server/calls.ts';
import { useIsInstalled, useSession } from '../server/session.ts';
import { useOutage } from '../server/watches.ts';
import logo from './logo.svg';
import { NamespacePicker } from './namespace-picker.tsx';

const sections = [
  { label: 'Overview', to: '/', paths: /^\/$/ },
  { label: 'Projects', to: '/projects', paths: /^\/(projects|instances)/, kind: SupabaseInstance },
  { label: 'DNS', to: '/dns', paths: /^\/dns/, kind: DNSZone },
  { label: 'Secrets', to: '/secrets', paths: /^\/secrets/, kind: SecretManagerConfig },
  { label: 'Signals', to: '/signals', paths: /^\/signals/, kind: SignalProcessing },
];

function ThemeSwitch(): ReactNode {
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  const { setColorScheme } = useMantineColorScheme();
  return (
    <Button variant="default" size="xs" onClick={() => setColorScheme(other)}>
      Use the {other} theme
    </Button>
  );
}

function AskForNamespace({ user }: { user: string }): ReactNode {
  return (
    <View title="Choose your namespace">
      <Stack maw={420}>
        <Text>{user} may not see all namespaces, and Kubernetes does not tell which ones are yours.</Text>
        <NamespacePicker label="Your namespace" />
      </Stack>
    </View>
  );
}

export function Frame({ canSignOut }: { canSignOut: boolean }): ReactNode {
  const { user, seesAllNamespaces } = useSession();
  const [isInstalled, namespace, outage] = [useIsInstalled(), useNamespace(), useOutage()];
  const path = useLocation({ select: ({ pathname }) => pathname });
  const [isOpen, { toggle, close }] = useDisclosure();
  const isPhone = useMediaQuery('(max-width: 47.99em)');
  // The view of an object has its namespace in the path.
  const hasScope = seesAllNamespaces || namespace !== undefined || path.split('/').length > 3;
  const signOut = (): void => void call('DELETE', 'session').finally(() => location.assign('/'));
  return (
    <AppShell
      header={{ height: 52 }}
      navbar={{ width: 220, breakpoint: 'sm', collapsed: { mobile: !isOpen } }}
      padding="md"
    >
      <Button component="a" href="#view" className="skip-link">
        Skip to the content
      </Button>
      <AppShell.Header>
        <Group h="100%" px="md" gap="sm" wrap="nowrap">
          <Burger opened={isOpen} onClick={toggle} hiddenFrom="sm" size="sm" aria-label="Menu" aria-expanded={isOpen} />
          <img src={logo} alt="" width={26} height={26} />
          <Text fw={700}>Trimtab</Text>
          <Text size="sm" c="dimmed" ml="auto" truncate>
            {user}
          </Text>
        </Group>
      </AppShell.Header>
      {/* A closed menu is only moved off the screen, where the Tab key would still reach it. */}
      <AppShell.Navbar p="sm" inert={isPhone && !isOpen}>
        <NamespacePicker />
        <AppShell.Section grow mt="sm">
          {sections
            .filter(({ kind }) => !kind || isInstalled(kind))
            .map(({ label, to, paths }) => (
              <NavLink
                key={to}
                component={Link}
                to={to}
                label={label}
                active={paths.test(path)}
                variant="filled"
                bdrs="md"
                onClick={close}
              />
            ))}
        </AppShell.Section>
        <Stack gap="xs">
          <ThemeSwitch />
          {canSignOut && (
            <Button variant="default" size="xs" onClick={signOut}>
              Sign out
            </Button>
          )}
        </Stack>
      </AppShell.Navbar>
      <AppShell.Main id="view" tabIndex={-1} style={{ outline: 'none' }}>
        <Container size="xl" p={0}>
          {outage && (
            <Alert
              color="red"
              variant="filled"
              title="The connection is lost"
              mb="md"
              pos="sticky"
              top={60}
              style={{ zIndex: 50 }}
            >
              What you see may be out of date. {outage} Trying again…
            </Alert>
          )}
          {hasScope ? <Outlet /> : <AskForNamespace user={user} />}
        </Container>
      </AppShell.Main>
    </AppShell>
  );
}
