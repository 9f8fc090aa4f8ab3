import type { JSX } from "preact";
import { isOwner } from "../../api/session";
import { Button } from "../../components/Button";
import { Card } from "../../components/Layout";
import { ErrorNote, Loading } from "../../components/Status";
import { Delegations, KeyList } from "./KeyList";
import { Protected, Unprotected } from "./Protection";
import { startAgain } from "./passphraseDialogs";
import { useOwnerKeys } from "./queries";
import "./keys.css";

/** The part of Settings that is about the owner's keys. They are the same in every project. */
export function KeysSection(): JSX.Element {
  const { data, error } = useOwnerKeys();
  if (!data) {
    const recover = error?.code === "keys_altered" && isOwner() && <Button onClick={startAgain}>Start again</Button>;
    return <Card title="Protection">{error ? <ErrorNote error={error} actions={recover} /> : <Loading />}</Card>;
  }
  if (!data.fingerprint) return <Unprotected />;
  return (
    <>
      <Protected fingerprint={data.fingerprint} />
      <KeyList owner={data} />
      {data.delegations.length > 0 && <Delegations owner={data} />}
    </>
  );
}
