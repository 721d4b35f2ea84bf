format_version: 1
scale: 100
axes: [x, -z, y]
surfaces: {Planks: wood}
ignore_materials: [Sky]
