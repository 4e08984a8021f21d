import { execFileSync } from 'node:child_process';
import { closeSync, constants, ftruncateSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { BoundedText } from '../../system/bounded-output.ts';
import { attempt } from '../../system/errors.ts';

const MIB = 1024 * 1024;
const LARGEST_FILE = 32 * MIB;
const PIPES_AT_ONCE = 8;

interface Pipe {
  reader: number;
  writer: number;
}

const sparePipes: Pipe[] = [];

/** Node gives a child sockets, on which `> /dev/stderr` fails, and cannot make a real pipe by itself. */
export function takePipe(folder: string): Pipe {
  if (sparePipes.length === 0) {
    const prefix = join(folder, Math.random().toString(36).slice(2));
    const paths = Array.from({ length: PIPES_AT_ONCE }, (_, index) => `${prefix}.${index}`);
    execFileSync('mkfifo', paths);
    for (const path of paths) {
      const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      sparePipes.push({ reader, writer: openSync(path, constants.O_WRONLY) });
      rmSync(path);
    }
  }
  return sparePipes.pop() as Pipe;
}

/** Collects a command's output, and goes on filling its file for as long as anything holds the pipe open. */
export class CommandOutput {
  readonly text = new BoundedText();
  readonly closed: Promise<void>;
  readonly #decoder = new StringDecoder();
  readonly #reader: number;
  readonly #socket: Socket;
  readonly #file: number;
  #size = 0;

  constructor(reader: number, path: string) {
    this.#reader = reader;
    this.#file = openSync(path, 'ax+');
    this.#socket = new Socket({ fd: reader, writable: false }).on('data', (chunk: Buffer) => this.add(chunk));
    this.closed = new Promise((resolve) => this.#socket.on('error', () => {}).on('close', () => resolve()));
  }

  /** Takes what is in the pipe now, and tells whether more may come. */
  drain(): boolean {
    if (this.#socket.destroyed) return false;
    const buffer = Buffer.allocUnsafe(MIB / 16);
    // No pipe holds more than this, so anything beyond it was written after the command's end.
    for (let total = 0; total < MIB;) {
      const length = attempt(() => readSync(this.#reader, buffer));
      if (!length) return length === undefined;
      this.add(buffer.subarray(0, length));
      total += length;
    }
    return true;
  }

  add(chunk: Buffer): void {
    this.text.add(this.#decoder.write(chunk));
    // A full disk costs the file, not the sandbox.
    attempt(() => {
      if (this.#size + chunk.length > LARGEST_FILE) this.#dropMiddle();
      this.#size += writeSync(this.#file, chunk);
    });
  }

  close(): void {
    closeSync(this.#file);
  }

  #dropMiddle(): void {
    const tail = Buffer.allocUnsafe(MIB);
    const length = readSync(this.#file, tail, 0, MIB, this.#size - MIB);
    ftruncateSync(this.#file, MIB);
    this.#size = MIB + writeSync(this.#file, '\n[output left out]\n') + writeSync(this.#file, tail, 0, length);
  }
}
