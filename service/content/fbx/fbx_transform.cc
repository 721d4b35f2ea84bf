#include "service/content/fbx/fbx_transform.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hindsight {
namespace {

constexpr float kFloatEpsilon = std::numeric_limits<float>::epsilon();
constexpr FbxVector kZeros = {0, 0, 0};
constexpr FbxVector kOnes = {1, 1, 1};

// By row, then column.
using FloatMatrix = std::array<FbxVector, 3>;

FloatMatrix Diagonal(const FbxVector& v) { return {{{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}}}; }

FloatMatrix Product(const FloatMatrix& a, const FloatMatrix& b) {
  FloatMatrix product;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      product[row][column] =
          a[row][0] * b[0][column] + a[row][1] * b[1][column] + a[row][2] * b[2][column];
    }
  }
  return product;
}

// The axes in the order that they are turned about, by the file's RotationOrder.
using AxisOrder = std::array<int, 3>;
constexpr std::array<AxisOrder, 6> kAxisOrders = {
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

FloatMatrix EulerRotation(const FbxVector& degrees, const AxisOrder& order = kAxisOrders[0]) {
  constexpr float kRadiansPerDegree = 0.0174532925F;
  FloatMatrix rotation = Diagonal(kOnes);
  for (const int axis : {order[2], order[1], order[0]}) {
    if (std::abs(degrees[axis]) <= kFloatEpsilon) continue;
    const float angle = degrees[axis] * kRadiansPerDegree;
    const int j = (axis + 1) % 3;
    const int k = (axis + 2) % 3;
    FloatMatrix about_axis = Diagonal(kOnes);
    about_axis[j][j] = std::cos(angle);
    about_axis[k][k] = std::cos(angle);
    about_axis[k][j] = std::sin(angle);
    about_axis[j][k] = -std::sin(angle);
    rotation = Product(rotation, about_axis);
  }
  return rotation;
}

Affine Widened(const FloatMatrix& m, const FbxVector& position = kZeros) {
  Affine affine{.position = {position[0], position[1], position[2]}};
  for (int i = 0; i < 3; ++i) affine.axes[i] = {m[0][i], m[1][i], m[2][i]};
  return affine;
}

// By cofactors. The transpose would round differently.
FbxStep InverseRotation(const FloatMatrix& m) {
  float determinant = 0;
  for (int i = 0; i < 3; ++i) {
    determinant += m[0][i] * m[1][(i + 1) % 3] * m[2][(i + 2) % 3];
    determinant -= m[0][i] * m[1][(i + 2) % 3] * m[2][(i + 1) % 3];
  }
  const auto cofactor = [&](int row, int column) {
    const FbxVector& next = m[(row + 1) % 3];
    const FbxVector& last = m[(row + 2) % 3];
    const int j = (column + 1) % 3;
    const int k = (column + 2) % 3;
    return next[j] * last[k] - next[k] * last[j];
  };
  const float reciprocal = 1 / determinant;
  FloatMatrix inverse;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      inverse[column][row] = reciprocal * cofactor(row, column);
    }
  }
  const float last_cofactor =
      m[0][0] * cofactor(0, 0) + m[0][1] * cofactor(0, 1) + m[0][2] * cofactor(0, 2);
  return {Widened(inverse), reciprocal * last_cofactor};
}

FbxStep Linear(const FloatMatrix& m) { return {Widened(m)}; }
FbxStep Shift(const FbxVector& by) { return {Widened(Diagonal(kOnes), by)}; }
FbxStep ShiftBack(const FbxVector& by) { return Shift({-by[0], -by[1], -by[2]}); }

float SquaredGap(const FbxVector& a, const FbxVector& b) {
  float sum = 0;
  for (int i = 0; i < 3; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

void AddGeometricSteps(const FbxModelProperties& model, FbxTransform& transform) {
  const auto add = [&](const FbxStep& step, const FbxStep& inverse) {
    transform.geometric_steps.push_back(step);
    transform.inverse_geometric_steps.insert(transform.inverse_geometric_steps.begin(), inverse);
  };
  if (model.geometric_translation != kZeros) {
    add(Shift(model.geometric_translation), ShiftBack(model.geometric_translation));
  }
  if (model.geometric_rotation != kZeros) {
    const FloatMatrix rotation = EulerRotation(model.geometric_rotation);
    add(Linear(rotation), InverseRotation(rotation));
  }
  if (const FbxVector& scale = model.geometric_scaling; scale != kOnes) {
    add(Linear(Diagonal(scale)), Linear(Diagonal({1 / scale[0], 1 / scale[1], 1 / scale[2]})));
    if (std::ranges::any_of(scale, [](float s) { return std::abs(s) <= kFloatEpsilon; })) {
      transform.inverse_geometric_steps.clear();
    }
  }
}

Affine ApplySteps(Affine placement, const std::vector<FbxStep>& steps) {
  for (const FbxStep& step : steps) {
    placement.position = placement.position * step.w;
    placement = placement * step.transform;
  }
  return placement;
}

bool HaveSameAxes(const Affine& a, const Affine& b) {
  constexpr double kRelativeTolerance = 1e-5;
  for (int i = 0; i < 3; ++i) {
    if (Distance(a.axes[i], b.axes[i]) > kRelativeTolerance * Length(b.axes[i])) return false;
  }
  return true;
}

}  // namespace

FbxModelProperties::FbxModelProperties(const FbxObject& model) {
  constexpr float kLeastSquaredPivot = 1e-6F;
  const auto read = [&](absl::string_view name, const FbxVector& neutral) {
    const FbxVector value = model.Vector(name, neutral[0]);
    return AreFbxVectorsClose(value, neutral) ? neutral : value;
  };
  const auto read_pivot = [&](absl::string_view name, const FbxVector& neutral) {
    const FbxVector value = read(name, neutral);
    has_pivots = has_pivots || SquaredGap(value, neutral) > kLeastSquaredPivot;
    return value;
  };
  translation = read("Lcl Translation", kZeros);
  rotation = read("Lcl Rotation", kZeros);
  scaling = read("Lcl Scaling", kOnes);
  rotation_offset = read_pivot("RotationOffset", kZeros);
  rotation_pivot = read_pivot("RotationPivot", kZeros);
  scaling_offset = read_pivot("ScalingOffset", kZeros);
  scaling_pivot = read_pivot("ScalingPivot", kZeros);
  geometric_translation = read_pivot("GeometricTranslation", kZeros);
  geometric_rotation = read_pivot("GeometricRotation", kZeros);
  geometric_scaling = read_pivot("GeometricScaling", kOnes);

  if (model.Number("RotationActive", 1) == 0) return;
  if (model.Number("RotationSpaceForLimitOnly", 0) != 0) return;
  pre_rotation = read("PreRotation", kZeros);
  post_rotation = read("PostRotation", kZeros);
  const float index = model.Number("RotationOrder", 0);
  if (index >= 0 && index < kAxisOrders.size()) order = kAxisOrders[static_cast<size_t>(index)];
}

bool AreFbxVectorsClose(const FbxVector& a, const FbxVector& b) {
  return SquaredGap(a, b) <= kFloatEpsilon;
}

FbxTransform ReadFbxTransform(const FbxObject& object) {
  const FbxModelProperties model(object);
  const FloatMatrix rotation = EulerRotation(model.rotation, model.order);
  const FbxStep pre_rotation = Linear(EulerRotation(model.pre_rotation));
  const FbxStep inverse_post_rotation = InverseRotation(EulerRotation(model.post_rotation));

  FbxTransform transform{
      .has_pivots = model.has_pivots,
      .rotation = pre_rotation.transform * Widened(rotation) * inverse_post_rotation.transform,
      .scale = {model.scaling[0], model.scaling[1], model.scaling[2]}};
  const float inheritance = object.Number("InheritType", 1);
  if (inheritance == 0) transform.inheritance = FbxTransform::Inheritance::kAlongOwnAxes;
  if (inheritance == 2) transform.inheritance = FbxTransform::Inheritance::kNotAtAll;
  AddGeometricSteps(model, transform);

  const std::array extras = {model.rotation_offset, model.rotation_pivot, model.pre_rotation,
                             model.post_rotation,   model.scaling_offset, model.scaling_pivot};
  transform.is_plain =
      transform.geometric_steps.empty() && std::ranges::count(extras, kZeros) == std::ssize(extras);
  if (transform.is_plain) {
    transform.steps = {
        FbxStep{Widened(Product(rotation, Diagonal(model.scaling)), model.translation)}};
    return transform;
  }
  const auto add = [&](const FbxVector& property, const FbxStep& step) {
    if (property != kZeros) transform.steps.push_back(step);
  };
  add(model.translation, Shift(model.translation));
  add(model.rotation_offset, Shift(model.rotation_offset));
  add(model.rotation_pivot, Shift(model.rotation_pivot));
  add(model.pre_rotation, pre_rotation);
  add(model.rotation, Linear(rotation));
  add(model.post_rotation, inverse_post_rotation);
  add(model.rotation_pivot, ShiftBack(model.rotation_pivot));
  add(model.scaling_offset, Shift(model.scaling_offset));
  add(model.scaling_pivot, Shift(model.scaling_pivot));
  if (model.scaling != kOnes) transform.steps.push_back(Linear(Diagonal(model.scaling)));
  add(model.scaling_pivot, ShiftBack(model.scaling_pivot));
  return transform;
}

FbxPlacement PlaceFbxModel(const FbxTransform& transform, const FbxPlacement& parent) {
  Affine own = ApplySteps(parent.of_children, transform.steps);
  FbxPlacement placement{.unscaled = parent.of_children * transform.rotation,
                         .scale = transform.scale};
  if (transform.inheritance != FbxTransform::Inheritance::kAlongParentAxes) {
    const bool keeps_scale = transform.inheritance == FbxTransform::Inheritance::kAlongOwnAxes;
    const Vec3 inherited = keeps_scale ? parent.scale : parent.inherited_scale;
    const Vec3& scale = transform.scale;
    placement.inherited_scale = inherited;
    placement.scale = {scale.x * inherited.x, scale.y * inherited.y, scale.z * inherited.z};
    placement.unscaled = parent.unscaled * transform.rotation;
    Affine rescaled = own;
    for (int i = 0; i < 3; ++i) rescaled.axes[i] = placement.unscaled.axes[i] * placement.scale[i];
    // Under most parents only the rounding differs, and that must stay as it is.
    if (!HaveSameAxes(own, rescaled)) own = rescaled;
  }
  placement.of_meshes = ApplySteps(own, transform.geometric_steps);
  placement.of_children = transform.inverse_geometric_steps.empty()
                              ? own
                              : ApplySteps(placement.of_meshes, transform.inverse_geometric_steps);
  return placement;
}

}  // namespace hindsight
