import type { components, operations } from "./schema";

/** The API's named types: Schema["Figure"], Schema["RefreshChange"]. */
export type Schema = components["schemas"];

export type Operation = keyof operations;
export type Input<Name extends Operation> = operations[Name]["requestBody"]["content"]["application/json"];
export type Output<Name extends Operation> = operations[Name]["responses"][200]["content"]["application/json"];

export type Figure = Schema["Figure"];
export type Change = Schema["RefreshChange"];
export type Finding = Schema["RefreshFinding"];
export type Cell = Schema["FactRef"];
export type Release = Schema["Release"];
export type Proposal = Schema["Proposal"];
