import type { Language } from '../../core/values.ts';
import { doctor as enDoctor } from './en/doctor.ts';
import { running as enRunning } from './en/running.ts';
import { settings as enSettings } from './en/settings.ts';
import { setup as enSetup } from './en/setup.ts';
import { doctor } from './zh/doctor.ts';
import { running } from './zh/running.ts';
import { settings } from './zh/settings.ts';
import { setup } from './zh/setup.ts';

const en = { doctor: enDoctor, settings: enSettings, setup: enSetup, ...enRunning };

/** Every sentence of the `teamlead` command. English sets the shape, so a missing translation does not compile. */
export const TERMINAL: Record<Language, typeof en> = { en, zh: { doctor, settings, setup, ...running } };
