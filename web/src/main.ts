import "./styles/base.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/timeline.css";
import tabs from "all-tabs";
import { Shell } from "./shell/shell";

// Browser tests ask it where things are on screen.
Object.assign(window, { studio: new Shell(tabs) });
