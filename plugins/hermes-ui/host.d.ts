// Hermes Desktop supplies these modules when it loads the plugin.
declare module "@hermes/plugin-sdk";
declare module "react";
