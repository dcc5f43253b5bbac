import { testPinnedChecksum } from './support/pinned-checksum.js';

testPinnedChecksum();
