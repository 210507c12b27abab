// What /console/api answers. The Go types are in internal/admin/report, cmd/emcue/internal/describe and cmd/emcue/internal/web/console.

export interface Queue {
  name: string;
  type?: string;
  target?: string;
  depth?: number;
  maxDepth?: number;
  uncommitted?: number;
  inputs?: number;
  outputs?: number;
  puts?: number;
  gets?: number;
  putDisabled?: boolean;
  getDisabled?: boolean;
}

export interface Depths {
  queueManager: string;
  administrator: boolean;
  queues: Queue[];
}

export interface Attribute {
  keyword: string;
  value: string;
  from?: string;
}

export interface Field {
  name: string;
  value: string;
  meaning?: string;
  members?: Field[];
}

export interface Body {
  format: string;
  ccsid: number;
  length: number;
  shown: number;
  text?: string;
  hex?: string;
}

export interface Message {
  sections: { name: string; title: string; fields: Field[] }[];
  body?: Body;
  problems?: string[];
}

export interface Summary {
  token: string;
  putDate: string;
  putTime: string;
  length: number;
  kind: string;
  note?: string;
  preview: string;
  binary?: boolean;
}

export interface Heard {
  topic?: string;
  summary?: Summary;
  message?: Message;
  skipped?: number;
  problem?: string;
}

export interface Subscription {
  id: string;
  name: string;
  topic: string;
  queue: string;
  managed: boolean;
  durable: boolean;
  open: boolean;
  user: string;
  program: string;
  correlIdPattern: "generated" | "subscriber" | "publisher";
  correlId?: string;
}

export interface TopicNode {
  topic: string;
  depth: number;
  object?: string;
  retained: boolean;
  publishers: number;
  subscriptions: Subscription[];
}

export interface NodeDetails {
  object: string;
  attributes: Attribute[];
  subscriptions: Subscription[];
  publication?: Message;
}

export interface AuthorityRecord {
  objectType: string;
  profile: string;
  entity: string;
  entityType: string;
  authorities: string[] | null;
  hiddenBy?: string;
}

export interface Check {
  object: string;
  topic?: string;
  grants: boolean;
  records: AuthorityRecord[] | null;
}

export interface Fix {
  mqsc: string[] | null;
  shell: string[] | null;
  opens?: string;
  warning?: string;
}

export interface Explanation {
  user: string;
  groups: string[] | null;
  administrator: boolean;
  needs: string[] | null;
  objectType: string;
  object?: string;
  topic?: string;
  allowed: boolean;
  missing?: string[];
  checked: Check[] | null;
  mistakes?: { text: string }[];
  fix?: Fix;
}

interface Occurrence {
  program?: string;
  time: string;
  count: number;
}

export interface Refusal extends Explanation, Occurrence {
  pid?: number;
  allowedNow: boolean;
}

export interface Admission extends Occurrence {
  channel?: string;
  address?: string;
  assertedUser: string;
  passwordUser?: string;
  subject?: string;
  allowed: boolean;
  kind?: string;
  cause?: string;
  rule?: string;
  fix?: Fix;
}

export interface Refusals {
  refusals: Refusal[] | null;
  connections?: Admission[];
}

export interface Forecast {
  user: string;
  target: string;
  allowed: boolean;
  reason: number;
  checks: Explanation[];
  obstacle?: { reason: number; text: string };
  fix?: Fix;
}

export interface RanCommand {
  command: string;
  failed: boolean;
  response: string;
  omitted?: number;
}

/** What an element may be given. A string is always shown as text. */
export type Child = Node | string | false | null | undefined | Child[];

/** One of the console's pages. `show` is told the name that follows it in the address. */
export interface Page {
  element: HTMLElement;
  show(name: string): void;
}
