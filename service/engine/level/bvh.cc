#include "service/engine/level/bvh.h"

#if HINDSIGHT_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "absl/strings/str_cat.h"
#include "service/engine/geometry/shape.h"

namespace hindsight {
namespace {

#if HINDSIGHT_EMBREE >= 4
using EmbreeContext = RTCRayQueryContext;
#else
using EmbreeContext = RTCIntersectContext;
#endif

struct RayVisit : EmbreeContext {
  absl::FunctionRef<double(uint32_t)> visit;
  double skipped;
  double padding;
};

float Narrow(double value) { return static_cast<float>(value); }

void ReportBounds(const RTCBoundsFunctionArguments* args) {
  *args->bounds_o = static_cast<const RTCBounds*>(args->geometryUserPtr)[args->primID];
}

void VisitAlongRay(const RTCIntersectFunctionNArguments* args) {
  const auto& ray = *static_cast<RayVisit*>(args->context);
  // The padding keeps ties in reach, so that the caller can break them its own way.
  const double range = ray.visit(args->primID) - ray.skipped + 4 * ray.padding;
  float& far = RTCRayN_tfar(RTCRayHitN_RayN(args->rayhit, 1), 1, 0);
  far = Narrow(std::clamp<double>(range, 0, far));
}

bool VisitInSphere(RTCPointQueryFunctionArguments* args) {
  (*static_cast<absl::FunctionRef<void(uint32_t)>*>(args->userPtr))(args->primID);
  return false;
}

}  // namespace

void Bvh::Release::operator()(RTCDeviceTy* device) const { rtcReleaseDevice(device); }
void Bvh::Release::operator()(RTCSceneTy* scene) const { rtcReleaseScene(scene); }

absl::StatusOr<Bvh> Bvh::Build(const std::vector<Bounds>& items, const std::string& isa) {
  Bvh bvh;
  if (items.empty()) return bvh;
  Bounds whole = items.front();
  for (const Bounds& item : items) whole = Union(whole, item);
  bvh.bounds_ = whole;
  bvh.center_ = (whole.low + whole.high) / 2;
  bvh.padding_ = Distance(whole.low, whole.high) * 2e-6 + MaxAbs(bvh.center_) * 1e-12 + 1e-7;
  bvh.half_extents_ = whole.high - bvh.center_ + Splat(2 * bvh.padding_);
  std::vector<RTCBounds> padded;
  padded.reserve(items.size());
  for (const Bounds& item : items) {
    const Vec3 low = item.low - bvh.center_ - Splat(bvh.padding_);
    const Vec3 high = item.high - bvh.center_ + Splat(bvh.padding_);
    padded.push_back({Narrow(low.x), Narrow(low.y), Narrow(low.z), 0, Narrow(high.x),
                      Narrow(high.y), Narrow(high.z), 0});
  }

  // One device serves every level, and builds on the caller's thread.
  static RTCDevice shared_device = rtcNewDevice("threads=1");
  if (!isa.empty()) bvh.own_device_.reset(rtcNewDevice(("threads=1,isa=" + isa).c_str()));
  RTCDevice device = isa.empty() ? shared_device : bvh.own_device_.get();
  if (device == nullptr) return absl::InternalError("Embree could not start");
  bvh.scene_.reset(rtcNewScene(device));
  rtcSetSceneFlags(bvh.scene_.get(), RTC_SCENE_FLAG_ROBUST);
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
  // The best tree for so many takes seconds, while matches wait. No result depends on the tree.
  constexpr size_t kMaxItemsForBestTree = 1'000'000;
  if (items.size() > kMaxItemsForBestTree) {
    rtcSetSceneBuildQuality(bvh.scene_.get(), RTC_BUILD_QUALITY_LOW);
    rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_LOW);
  }
  rtcSetGeometryUserPrimitiveCount(geometry, padded.size());
  rtcSetGeometryUserData(geometry, padded.data());
  rtcSetGeometryBoundsFunction(geometry, ReportBounds, nullptr);
  rtcSetGeometryIntersectFunction(geometry, VisitAlongRay);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(bvh.scene_.get(), geometry);
  rtcReleaseGeometry(geometry);
  rtcCommitScene(bvh.scene_.get());
  const RTCError error = rtcGetDeviceError(device);
  if (error != RTC_ERROR_NONE) {
    return absl::InternalError(absl::StrCat("Embree failed with error ", static_cast<int>(error)));
  }
  return bvh;
}

void Bvh::AlongRay(const Ray& ray, double range, absl::FunctionRef<double(uint32_t)> visit) const {
  if (!scene_) return;
  // Starting at the level's edge keeps the float ray within the padding of the true one.
  const Ray centered{ray.origin - center_, ray.direction};
  const std::optional<BoxCrossing> inside = CrossBox(centered, half_extents_);
  if (!inside || inside->leave < 0 || inside->enter > range) return;
  RayVisit context{{}, visit, std::max(inside->enter, 0.0), padding_};
  const Vec3 start = centered.At(context.skipped);
  RTCRayHit query = {};
  query.ray.org_x = Narrow(start.x);
  query.ray.org_y = Narrow(start.y);
  query.ray.org_z = Narrow(start.z);
  query.ray.dir_x = Narrow(ray.direction.x);
  query.ray.dir_y = Narrow(ray.direction.y);
  query.ray.dir_z = Narrow(ray.direction.z);
  query.ray.tfar = Narrow(std::min(range, inside->leave) - context.skipped + 4 * padding_);
  query.ray.mask = ~0U;
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if HINDSIGHT_EMBREE >= 4
  rtcInitRayQueryContext(&context);
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.context = &context;
  rtcIntersect1(scene_.get(), &query, &arguments);
#else
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene_.get(), &context, &query);
#endif
}

void Bvh::InSphere(const Vec3& center, double radius,
                   absl::FunctionRef<void(uint32_t)> visit) const {
  const Vec3 point = center - center_;
  if (!scene_ || MaxAbs(Max(Abs(point) - half_extents_, Vec3{})) > radius) return;
  RTCPointQuery query = {Narrow(point.x), Narrow(point.y), Narrow(point.z), 0,
                         Narrow(radius * (1 + 1e-5) + padding_)};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  rtcPointQuery(scene_.get(), &query, &context, VisitInSphere, &visit);
}

}  // namespace hindsight
