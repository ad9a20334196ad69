// A step of the build.
import { BUILT_IN_PROFILES } from "../built-in.js";
import { writeSnapshots } from "../snapshots.js";
import { compileBuiltIn } from "./compile.js";

writeSnapshots([...BUILT_IN_PROFILES.keys()].map(compileBuiltIn));
