import { testPinnedChecksum } from './support/pinned-checksum.js';
import { testPinnedMath } from './support/pinned-math.js';

testPinnedChecksum();
testPinnedMath();
