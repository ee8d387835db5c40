import { expect, test } from 'vitest';
import { isPublicAddress } from '../../src/net/public-address.ts';

const words = (text: string): string[] => text.trim().split(/\s+/);

test('addresses on the public internet pass, also next to a private range and inside IPv6', () => {
  const addresses = words(`
    1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 192.169.0.0 223.255.255.255
    2606:4700::1111 2001:4860:4860::8888 ::ffff:8.8.8.8 ::ffff:808:808 64:ff9b::808:808 64:ff9b::8.8.0.0
  `);
  expect(addresses.filter((address) => !isPublicAddress(address))).toEqual([]);
});

test.for([
  ['this machine', '127.0.0.1 127.255.0.9 0.0.0.0 0.1.2.3 ::1 :: 0:0:0:0:0:0:0:1'],
  ['private networks', '10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.0 fc00::1 FD12::1 fec0::1'],
  ['links and cloud services', '169.254.169.254 100.100.100.200 168.63.129.16 192.0.0.192 fe80::1 2606:4700::1%eth0'],
  ['multicast and reserved', '224.0.0.1 240.0.0.1 255.255.255.255 198.18.0.1 203.0.113.1 ff02::1 2001:db8::1'],
  [
    'IPv4 inside IPv6',
    '::ffff:127.0.0.1 ::ffff:a00:1 ::10.0.0.1 ::8.8.8.8 64:ff9b::a00:1 64:ff9b::1 64:ff9b:: 64:ff9b:1::1',
  ],
  ['tunnels', '2002:a00:1:: 2001::a00:1'],
  ['text that is no address', 'localhost 2130706433 0x7f.1 010.0.0.1 1.1.1'],
] as const)('not public: %s', ([, addresses]) => {
  expect(words(addresses).filter(isPublicAddress)).toEqual([]);
});
