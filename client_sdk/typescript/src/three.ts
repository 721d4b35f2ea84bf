// For a game's client that draws with three.js.
export {AnimatedModel} from './animation/animated_model.js';
