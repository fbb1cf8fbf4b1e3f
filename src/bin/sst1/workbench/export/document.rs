//! A scene as binary glTF.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use anyhow::Result;
use gltf::binary::{Glb, Header};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::material::{AlphaCutoff, AlphaMode, PbrMetallicRoughness, StrengthFactor};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index, Node, Root};
use serde_json::json;
use sst1::inspect::scene::{Alpha, Material, Object, Sampler, Scene, Vertex};
use zerocopy::IntoBytes;

use super::mesh::{Camera, Mesh};
use crate::output::encode_png;

#[derive(Default)]
struct Document {
    root: Root,
    bytes: Vec<u8>,
    images: HashMap<usize, Index<json::Image>>,
    samplers: HashMap<Sampler, Index<json::texture::Sampler>>,
    materials: HashMap<Material, Index<json::Material>>,
}

pub fn write(scene: &Scene, camera: &Camera, has_fog: bool, file: &mut dyn Write) -> Result<()> {
    let mut document = Document::default();
    let mut groups = [Vec::new(), Vec::new()];
    for object in &scene.objects {
        let material = document.material(scene, object.material)?;
        groups[usize::from(object.is_2d)].push(document.object(object, material, camera, has_fog)?);
    }
    let Document { mut root, bytes, .. } = document;
    let mut nodes = vec![add_camera(&mut root, scene, camera)];
    for (name, children) in ["3D", "2D"].into_iter().zip(groups).filter(|it| !it.1.is_empty()) {
        nodes.push(root.push(Node {
            name: Some(name.into()),
            children: Some(children),
            ..Node::default()
        }));
    }
    root.scene = Some(root.push(json::Scene { nodes, name: None, extensions: None, extras: None }));
    root.asset.generator = Some(concat!("sst1 ", env!("CARGO_PKG_VERSION")).into());
    let bin = (!bytes.is_empty()).then(|| {
        root.extensions_used.push("KHR_materials_unlit".into());
        let byte_length = bytes.len().into();
        root.push(json::Buffer {
            byte_length,
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        });
        bytes.into()
    });
    // The writer works the length out.
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    Ok(file.write_all(&Glb { header, json: root.to_vec()?.into(), bin }.to_vec()?)?)
}

fn add_camera(root: &mut Root, scene: &Scene, camera: &Camera) -> Index<Node> {
    let vertices = scene.objects.iter().flat_map(|object| object.triangles.as_flattened());
    let distances = vertices.map(|vertex| vertex.distance);
    let perspective = json::camera::Perspective {
        aspect_ratio: Some(camera.size[0] / camera.size[1]),
        yfov: camera.angle(),
        znear: 0.9 * distances.clone().reduce(f32::min).unwrap_or(1.0),
        zfar: Some(1.1 * distances.reduce(f32::max).unwrap_or(1.0)),
        extensions: None,
        extras: None,
    };
    let name = Some("Camera".to_owned());
    let camera = root.push(json::Camera {
        name: name.clone(),
        type_: Valid(json::camera::Type::Perspective),
        perspective: Some(perspective),
        orthographic: None,
        extensions: None,
        extras: None,
    });
    root.push(Node { name, camera: Some(camera), ..Node::default() })
}

impl Document {
    fn object(
        &mut self,
        object: &Object,
        material: Index<json::Material>,
        camera: &Camera,
        has_fog: bool,
    ) -> Result<Index<Node>> {
        let (mesh, mut attributes) = (Mesh::of(object), BTreeMap::new());
        let mut add = |semantic, accessor| attributes.insert(Valid(semantic), accessor);
        add(Semantic::Positions, self.attribute(&mesh, |vertex| camera.position(vertex)));
        add(Semantic::Colors(0), self.attribute(&mesh, |vertex| vertex.color));
        if object.material.texture.is_some() {
            add(Semantic::TexCoords(0), self.attribute(&mesh, |vertex| vertex.uv));
        }
        if has_fog {
            // Blender 4.3 and 5.0 fail at every other start if such attributes differ in their shapes.
            add(Semantic::Extras("FOGLEVEL".into()), self.attribute(&mesh, |it| [it.fog_level; 3]));
            add(Semantic::Extras("FOGCOLOR".into()), self.attribute(&mesh, |it| it.fog_color));
        }
        let indices = self.accessor(
            &mesh.indices,
            Target::ElementArrayBuffer,
            (ComponentType::U32, Type::Scalar),
        );
        let primitive = Primitive {
            attributes,
            indices: Some(self.root.push(indices)),
            material: Some(material),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        };
        let suffix = if object.is_second_texture { ", second texture" } else { "" };
        let name = Some(
            object.draw.map_or("Earlier frames".into(), |draw| format!("Draw {draw:04}{suffix}")),
        );
        let mesh = json::Mesh {
            name: name.clone(),
            primitives: vec![primitive],
            weights: None,
            extensions: None,
            extras: None,
        };
        let extras =
            json!({ "draw": object.draw, "record": object.record, "mode": object.description });
        let (mesh, extras) =
            (Some(self.root.push(mesh)), Some(serde_json::value::to_raw_value(&extras)?));
        Ok(self.root.push(Node { name, mesh, extras, ..Node::default() }))
    }

    fn attribute<const N: usize>(
        &mut self,
        mesh: &Mesh,
        value: impl Fn(&Vertex) -> [f32; N],
    ) -> Index<Accessor> {
        let values: Vec<_> = mesh.vertices.iter().map(value).collect();
        let extreme = |pick: fn(f32, f32) -> f32| {
            Some((0..N).map(|i| values.iter().map(|it| it[i]).fold(values[0][i], pick)).collect())
        };
        let words: Vec<_> = values.as_flattened().iter().map(|it| it.to_bits()).collect();
        let shape = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4][N - 1];
        let accessor = self.accessor(&words, Target::ArrayBuffer, (ComponentType::F32, shape));
        self.root.push(Accessor { min: extreme(f32::min), max: extreme(f32::max), ..accessor })
    }

    fn accessor(
        &mut self,
        words: &[u32],
        target: Target,
        (component, shape): (ComponentType, Type),
    ) -> Accessor {
        let little_endian: Vec<_> = words.iter().map(|word| word.to_le()).collect();
        Accessor {
            buffer_view: Some(self.view(little_endian.as_bytes(), Some(target))),
            count: (words.len() / shape.multiplicity()).into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            byte_offset: None,
            min: None,
            max: None,
            name: None,
            normalized: false,
            sparse: None,
            extensions: None,
            extras: None,
        }
    }

    fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.root.push(View {
            buffer: Index::new(0),
            byte_length: bytes.len().into(),
            byte_offset: Some(start.into()),
            byte_stride: None,
            name: None,
            target: target.map(Valid),
            extensions: None,
            extras: None,
        })
    }

    fn material(&mut self, scene: &Scene, material: Material) -> io::Result<Index<json::Material>> {
        if let Some(&index) = self.materials.get(&material) {
            return Ok(index);
        }
        let texture = material.texture.map(|(image, sampler)| self.texture(scene, image, sampler));
        let (mode, cutoff) = match material.alpha {
            Alpha::Opaque => (AlphaMode::Opaque, None),
            Alpha::Mask(least) => {
                (AlphaMode::Mask, Some((f32::from(least) - 0.5).max(0.0) / 255.0))
            }
            Alpha::Blend => (AlphaMode::Blend, None),
        };
        let unlit = Some(json::extensions::material::Unlit {});
        let index = self.root.push(json::Material {
            name: Some(format!("Material {:03}", self.materials.len())),
            alpha_mode: Valid(mode),
            alpha_cutoff: cutoff.map(AlphaCutoff),
            double_sided: true,
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_texture: texture.transpose()?,
                metallic_factor: StrengthFactor(0.0),
                ..Default::default()
            },
            extensions: Some(json::extensions::material::Material { unlit }),
            ..Default::default()
        });
        self.materials.insert(material, index);
        Ok(index)
    }

    fn texture(
        &mut self,
        scene: &Scene,
        image: usize,
        sampler: Sampler,
    ) -> io::Result<json::texture::Info> {
        if !self.images.contains_key(&image) {
            let mut png = Vec::new();
            encode_png(&mut png, scene.images[image].size, &scene.images[image].rgba)?;
            let buffer_view = Some(self.view(&png, None));
            let (name, mime_type) = (
                Some(format!("Texture {image:03}")),
                Some(json::image::MimeType("image/png".into())),
            );
            let index = self.root.push(json::Image {
                buffer_view,
                mime_type,
                name,
                uri: None,
                extensions: None,
                extras: None,
            });
            self.images.insert(image, index);
        }
        let sampler = Some(
            *self.samplers.entry(sampler).or_insert_with(|| self.root.push(sampler_of(sampler))),
        );
        let index = self.root.push(json::Texture {
            source: self.images[&image],
            sampler,
            name: None,
            extensions: None,
            extras: None,
        });
        Ok(json::texture::Info { index, tex_coord: 0, extensions: None, extras: None })
    }
}

fn sampler_of(sampler: Sampler) -> json::texture::Sampler {
    let [wrap_s, wrap_t] = sampler
        .clamps
        .map(|it| Valid(if it { WrappingMode::ClampToEdge } else { WrappingMode::Repeat }));
    let magnified = if sampler.filters_magnified { MagFilter::Linear } else { MagFilter::Nearest };
    let minified = match (sampler.filters_minified, sampler.has_mipmaps, sampler.is_trilinear) {
        (false, false, _) => MinFilter::Nearest,
        (true, false, _) => MinFilter::Linear,
        (false, true, false) => MinFilter::NearestMipmapNearest,
        (true, true, false) => MinFilter::LinearMipmapNearest,
        (false, true, true) => MinFilter::NearestMipmapLinear,
        (true, true, true) => MinFilter::LinearMipmapLinear,
    };
    let (mag_filter, min_filter) = (Some(Valid(magnified)), Some(Valid(minified)));
    json::texture::Sampler { mag_filter, min_filter, wrap_s, wrap_t, ..Default::default() }
}
