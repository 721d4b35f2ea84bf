// Motion blur does the rewind: each tick interval is a scene of round linear curves with two time
// steps.
#if HINDSIGHT_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "tests/bench/contenders.h"

namespace hindsight {
namespace {

class EmbreeContender : public RayContender {
 public:
  explicit EmbreeContender(const Traces& traces)
      : traces_(traces), targets_(traces), hitbox_count_(traces.body->hitboxes().size()) {
    const size_t curves = traces.actor_count() * hitbox_count_;
    for (uint32_t i = 0; i < curves; ++i) indices_.push_back(2 * i);
    for (auto& points : points_) points.resize(2 * curves + 1);
    for (int i = 0; i < kTicksKept; ++i) {
      RTCGeometry geometry = geometries_[i] =
          rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE);
      rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_LOW);
      rtcSetGeometryTimeStepCount(geometry, 2);
      rtcSetGeometryUserData(geometry, this);
      rtcSetGeometryIntersectFilterFunction(geometry, Filter);
      rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT,
                                 indices_.data(), 0, sizeof(uint32_t), curves);
      for (int step = 0; step < 2; ++step) {
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, step, RTC_FORMAT_FLOAT4,
                                   points_[(i + step) % kTicksKept].data(), 0, sizeof(Point),
                                   2 * curves);
      }
      scenes_[i] = rtcNewScene(device_);
      rtcSetSceneFlags(scenes_[i], RTC_SCENE_FLAG_DYNAMIC);
      rtcSetSceneBuildQuality(scenes_[i], RTC_BUILD_QUALITY_LOW);
      rtcAttachGeometry(scenes_[i], geometry);
    }
  }

  ~EmbreeContender() override {
    for (RTCGeometry geometry : geometries_) rtcReleaseGeometry(geometry);
    for (RTCScene scene : scenes_) rtcReleaseScene(scene);
    rtcReleaseDevice(device_);
  }

  void Ingest(int64_t tick) override {
    Point* out = points_[tick % kTicksKept].data();
    for (const Traces::ActorPose& pose : traces_.ticks[tick].poses) {
      for (const Hitbox& hitbox : traces_.body->hitboxes()) {
        const float* f = &pose.bones[size_t{7} * hitbox.bone];
        const Transform bone = pose.root * Transform{{f[0], f[1], f[2]}, {f[3], f[4], f[5], f[6]}};
        const auto& capsule = std::get<Capsule>(hitbox.shape);
        // A curve needs some length, even for a sphere.
        const Vec3 end = capsule.a == capsule.b ? capsule.b + Vec3{0, 0, 1e-4} : capsule.b;
        *out++ = Point(bone.ToParent(capsule.a), capsule.radius);
        *out++ = Point(bone.ToParent(end), capsule.radius);
      }
    }
    if (tick == 0) return;
    const int64_t interval = (tick - 1) % kTicksKept;
    for (int step = 0; step < 2; ++step) {
      rtcUpdateGeometryBuffer(geometries_[interval], RTC_BUFFER_TYPE_VERTEX, step);
    }
    rtcCommitGeometry(geometries_[interval]);
    rtcCommitScene(scenes_[interval]);
  }

  std::optional<uint32_t> Cast(const Traces::Shot& shot) override {
    const Ray& ray = shot.ball.path;
    const int64_t time_us = shot.ball.from_us;
    shooter_ = shot.shooter;
    is_there_ = targets_.At(time_us);
    const Point origin(ray.origin, 0);
    const Point direction(ray.direction, 0);
    RTCRayHit query = {};
    query.ray = {origin.x,
                 origin.y,
                 origin.z,
                 0,
                 direction.x,
                 direction.y,
                 direction.z,
                 static_cast<float>(time_us % kTickUs) / kTickUs,
                 static_cast<float>(shot.ball.length),
                 ~0U};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    RTCScene scene = scenes_[time_us / kTickUs % kTicksKept];
#if HINDSIGHT_EMBREE >= 4
    rtcIntersect1(scene, &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &query);
#endif
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    return static_cast<uint32_t>(query.hit.primID / hitbox_count_);
  }

 private:
  struct alignas(16) Point {
    Point() = default;
    Point(const Vec3& at, double size)
        : x(static_cast<float>(at.x)),
          y(static_cast<float>(at.y)),
          z(static_cast<float>(at.z)),
          radius(static_cast<float>(size)) {}
    float x = 0, y = 0, z = 0, radius = 0;
  };

  static void Filter(const RTCFilterFunctionNArguments* found) {
    const auto& self = *static_cast<const EmbreeContender*>(found->geometryUserPtr);
    const size_t actor = RTCHitN_primID(found->hit, found->N, 0) / self.hitbox_count_;
    if (actor == self.shooter_ || self.is_there_[actor] == 0) found->valid[0] = 0;
  }

  const Traces& traces_;
  const Targets targets_;
  // Of the ray under way.
  uint32_t shooter_ = 0;
  const uint8_t* is_there_ = nullptr;
  const size_t hitbox_count_;
  RTCDevice device_ = rtcNewDevice("threads=1");
  std::vector<uint32_t> indices_;
  std::array<std::vector<Point>, kTicksKept> points_;
  std::array<RTCGeometry, kTicksKept> geometries_ = {};
  std::array<RTCScene, kTicksKept> scenes_ = {};
};

}  // namespace

std::unique_ptr<RayContender> MakeEmbreeContender(const Traces& traces) {
  return std::make_unique<EmbreeContender>(traces);
}

}  // namespace hindsight
