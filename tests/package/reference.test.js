// The API reference, as the demo site gets it.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ENTRIES } from '../../scripts/entries.js';
import { needsChromium, openPage } from '../support/browser/chromium.js';
import { importEntry, project, ROOT } from '../support/package/consumer.js';

test(
  'the reference has a page for each export, with its comments',
  needsChromium,
  async (context) => {
    const site = project({});
    execFileSync(
      process.execPath,
      ['node_modules/typedoc/bin/typedoc', '--out', join(site, 'api')],
      { cwd: ROOT },
    );
    for (const { subpath } of ENTRIES) {
      for (const name of Object.keys(await importEntry(subpath))) {
        const file = `${subpath.slice(1) || 'index'}.${name}.html`;
        const kinds = ['classes', 'functions', 'variables'];
        assert.ok(
          kinds.some((kind) => existsSync(join(site, 'api', kind, file))),
          file,
        );
      }
    }
    const page = await openPage(context, site, 'api/modules/hex.html');
    await page.getByText('Pathfinding on a board of hexes.').waitFor();
  },
);
