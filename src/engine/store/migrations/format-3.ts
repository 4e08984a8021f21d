// Format 3 only adds: new kinds of record, and fields that an older record may lack.

export function toFormat3(_table: string, record: unknown): unknown {
  return record;
}
