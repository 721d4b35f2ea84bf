// three.js's own types declare the global THREE. A page's libraries add OrbitControls to it.
import {OrbitControls as Controls} from 'three/examples/jsm/controls/OrbitControls';

declare module 'three' {
  export const OrbitControls: typeof Controls;
}
