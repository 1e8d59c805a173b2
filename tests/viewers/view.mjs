// Runs the three.js recipes of docs/games.md in Chromium, and draws each GLB of a folder.
// Usage: node view.mjs CHECKOUT FOLDER, in a folder that has the packages three and playwright-core.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const [checkout, folder] = process.argv.slice(2);
const { chromium } = createRequire(join(process.cwd(), "/"))("playwright-core");
const manual = readFileSync(join(checkout, "docs", "games.md"), "utf8");
const [planetRecipe, skyRecipe] = [...manual.matchAll(/```js\n(.*?)```/gs)].map((found) => found[1]);

const page = (recipe) => `<body style="margin: 0">
<script type="importmap">
{"imports": {"three": "/three/build/three.module.js", "three/addons/": "/three/examples/jsm/"}}
</script>
<script type="module">
import * as THREE from "three";
const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera(35, 1, 0.1, 1000);
const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(256, 256);
document.body.append(renderer.domElement);
${recipe}
window.look = (from, at) => {
  camera.position.set(...from);
  camera.lookAt(...at);
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  const color = new Uint8Array(4);
  gl.readPixels(128, 128, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, color);
  return { triangles: renderer.info.render.triangles, color: [...color.slice(0, 3)] };
};
</script>`;

const browser = await chromium.launch({
  executablePath: execSync("command -v chromium").toString().trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"],
});

// The browser's requests are answered from the disk, so no server is needed.
async function opened(recipe) {
  const tab = await browser.newPage({ viewport: { width: 256, height: 256 } });
  tab.on("pageerror", assert.ifError);
  tab.on("console", (message) => assert.notEqual(message.type(), "error", message.text()));
  await tab.route("http://localhost/**", (route) => {
    const path = new URL(route.request().url()).pathname;
    if (path === "/") return route.fulfill({ contentType: "text/html", body: page(recipe) });
    return route.fulfill({ path: join(path.startsWith("/three/") ? "node_modules" : folder, path) });
  });
  await tab.goto("http://localhost/");
  await tab.waitForFunction("window.look", null, { timeout: 120_000 });
  const look = (from, at = [0, 0, 0]) => tab.evaluate(([from, at]) => window.look(from, at), [from, at]);
  return { tab, look };
}

const planet = await opened(planetRecipe);
const counts = [];
for (const distance of [20, 10, 4]) counts.push((await planet.look([distance, 0, 0])).triangles);
await planet.tab.screenshot({ path: join(folder, "planet.png") });
console.log("triangles drawn at 20, 10 and 4 radii:", ...counts);
assert(counts[0] < counts[1] && counts[1] < counts[2], "a farther eye gets a coarser level");

// The sky's colour is the direction in which Blender's World shows it. Blender's (x, y, z) is (x, z, -y) here.
const sky = await opened(skyRecipe);
for (const [x, y, z] of [[1, 0, 0], [0, 1, 0], [-0.6, 0, 0.8], [0.48, -0.6, -0.64]]) {
  const { color } = await sky.look([0, 0, 0], [x, z, -y]);
  [x, y, z].forEach((part, axis) => assert(Math.abs(color[axis] - 127.5 * (part + 1)) < 6, `${[x, y, z]} shows ${color}`));
}
console.log("the skybox faces the right way");

for (const name of readdirSync(join(folder, "presets")).filter((each) => each.endsWith(".glb"))) {
  const { tab, look } = await opened(planetRecipe.replace("planet.glb", `presets/${name}`));
  const { triangles, color } = await look([4, 1.2, 1]);
  await tab.screenshot({ path: join(folder, "presets", name.replace(".glb", ".png")) });
  console.log(`${name}: ${triangles} triangles, ${color}`);
  assert(triangles > 1000 && Math.max(...color) > 0);
  await tab.close();
}
await browser.close();
