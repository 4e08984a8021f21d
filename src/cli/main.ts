#!/usr/bin/env node
import './require-node.js';

// Imported only now, since an older Node would fail on its syntax before the version is checked.
const { runProgram } = await import('./program.ts');
await runProgram();
