declare module "*.css";

declare module "all-tabs" {
  const tabs: Record<string, import("./shell/tab").TabDefinition>;
  export default tabs;
}
