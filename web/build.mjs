// Bundles the page into the folder that is the first argument. Every folder in src/tabs becomes a tab.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { build } from "esbuild";

const folder = process.argv[2] ?? "../src/amble/studio/page";

const allTabs = {
  name: "all-tabs",
  setup(bundler) {
    bundler.onResolve({ filter: /^all-tabs$/ }, ({ path }) => ({ path, namespace: "all-tabs" }));
    bundler.onLoad({ filter: /./, namespace: "all-tabs" }, () => {
      const names = readdirSync("src/tabs").filter((name) => !name.startsWith("."));
      const imports = names.map((name, index) => `import tab${index} from "./${name}/index.ts";`);
      const entries = names.map((name, index) => `${JSON.stringify(name)}: tab${index}`);
      return { contents: `${imports.join("\n")}\nexport default {${entries}};`, resolveDir: resolve("src/tabs") };
    });
  },
};

const { outputFiles } = await build({
  entryPoints: { studio: "src/main.ts", notebook: "src/notebook/main.ts" },
  outdir: folder,
  bundle: true,
  minify: true,
  target: "es2022",
  loader: { ".woff2": "dataurl" },
  plugins: [allTabs],
  write: false,
});

const licences = ["three", "@fontsource-variable/inter"].map(
  (name) => `${name}\n\n${readFileSync(join("node_modules", name, "LICENSE"), "utf8")}`,
);

// Renamed into place, so that a running server never reads half a file.
function write(name, contents) {
  const partial = join(folder, `.${name}.${process.pid}`);
  writeFileSync(partial, contents);
  renameSync(partial, join(folder, name));
}

mkdirSync(folder, { recursive: true });
write("index.html", readFileSync("src/index.html"));
write("LICENSES.txt", licences.join("\n\n"));
for (const file of outputFiles) write(basename(file.path), file.contents);
