const sha256 = '0123456789abcdef'.repeat(4);
const key = 'AQIDBAUGBwgJ CgsMDQ4PEA==';

/** A type and a value of it, for every type that takes one, and for each way of spelling a field. */
export const everyType = String.raw`A 192.0.2.1
AAAA 2001:db8::1
AAAA ::192.0.2.1
NS ns
CNAME @
MB a\.b\032c.example.
MG a.
MR a.
NULL \# 2 0102
WKS 192.0.2.1 tcp 25 443
PTR _ipp._tcp
HINFO "two words" os
MINFO a. b.
MX 0 .
TXT "a; b" "\"\\\255é" "" bare
RP jo\.doe.example. .
AFSDB 1 a.
X25 311061700956
ISDN 150862028003217 004
RT 1 a.
NSAP 0x47.0005.80
NSAP-PTR a.
KEY 512 3 13 ${key}
PX 1 a. b.
GPOS -32.6882 116.8652 10.0
LOC 52 22 23.5 N 4 53 32 W -2.50m 25m 100 3m
LOC 90 S 180 E 0
EID 12ab
NIMLOC 12ab
SRV 1 2 3 a.
NAPTR 100 10 "u" "E2U+sip" "!^\\+?([0-9]{1,3}|x)(.*)[[:digit:]a-f]$!sip:\\2@example.com!i" .
NAPTR 1 1 s SIP+D2U "" _sip._udp
KX 1 a.
CERT PGP 0 RSASHA256 ${key}
DNAME example.net.
SINK 1 2 3 ${key}
APL 1:192.0.2.0/24 !2:2001:db8::/32 1:0.0.0.0/0
DS 1 13 2 ${sha256}
SSHFP 4 2 ( ${sha256.slice(0, 9)} ${sha256.slice(9)} )
IPSECKEY 1 0 2 . ${key}
IPSECKEY 1 2 2 2001:db8::1 ${key}
IPSECKEY 1 3 2 a. ${key}
DNSKEY 257 3 ECDSAP256SHA256 ${key}
DHCID ${key}
TLSA 3 1 1 ${sha256}
SMIMEA 3 1 1 ${sha256}
HIP 2 200100107B1A74DF AQIDBA== a. b.
NINFO "a"
TALINK a. b.
CDS 0 0 0 00
CDNSKEY 0 3 0 AA==
OPENPGPKEY ${key}
CSYNC 66 3 AAAA NS CAA TYPE1234
SVCB 0 a.
SVCB 1 a. key7="/q{?dns}" alpn=h2 key65000="a\000b" key65001
HTTPS 1 . port=8443 alpn="h2,h3" ipv6hint=2001:db8::1,::1 ipv4hint=192.0.2.1 ech=AQIDBA== mandatory=port,alpn no-default-alpn
HTTPS 2 @ alpn="f\\\\oo\\,bar,h2"
DSYNC CDS NOTIFY 5359 a.
SPF "v=spf1 -all"
NID 1 0014:4fff:ff20:ee64
L32 1 10.1.2.0
L64 1 2001:db8:1140:1000
LP 1 a.
EUI48 00-00-5e-00-53-2a
EUI64 00-00-5e-ef-10-00-00-2a
URI 1 2 "https://example.com/"
CAA 0 issue "ca.example; account=1"
AVC "a"
DOA 0 1 2 "text/plain" ${key}
AMTRELAY 10 1 1 192.0.2.1
RESINFO qnamemin "exterr=15"
WALLET "BTC" "abc"
TA 1 13 2 ${sha256}
DLV 1 13 2 ${sha256}
TYPE65280 \# 3 01 0203
TYPE1000 \# 0`
  .split('\n')
  .map((line) => line.split(/ (.*)/).slice(0, 2) as [string, string]);
