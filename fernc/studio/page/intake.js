// Ways for pictures to come in: dropped, chosen, or taken with the camera.
import { all, complain, one } from "./dom.js";

// The size of the frames that the model will see.
const CAMERA = { width: 640, height: 480, facingMode: "environment" };

/** `add(files)` uploads them, and resolves to how many were taken. */
export function takePictures(add, takesOne) {
  const chooser = one("#files");
  chooser.onchange = () => {
    add([...chooser.files]);
    chooser.value = "";
  };
  for (const button of all("[data-action=choose]")) {
    button.onclick = () => Object.assign(chooser, { multiple: !takesOne() }).click();
  }
  for (const button of all("[data-action=camera]")) {
    button.onclick = () => useCamera(add, takesOne());
  }

  const showDropping = (isOn) => document.body.classList.toggle("dragging", isOn);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    showDropping(event.dataTransfer.types.includes("Files"));
  });
  addEventListener("dragleave", (event) => event.relatedTarget ?? showDropping(false));
  // Or dragging a thumbnail would add it as a photo.
  addEventListener("dragstart", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    showDropping(false);
    add([...event.dataTransfer.files]);
  });
}

async function useCamera(add, takesOne) {
  const dialog = one("#camera");
  const [video, note, shoot] = ["video", "span", "#shoot"].map((part) => one(part, dialog));
  let taken = 0;
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: CAMERA });
  } catch (error) {
    complain(new Error(`The camera did not open: ${error.message}`));
    return;
  }
  note.textContent = "";
  shoot.disabled = true;
  video.onplaying = () => (shoot.disabled = false);
  shoot.onclick = async () => {
    const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
    canvas.getContext("2d").drawImage(video, 0, 0);
    const blob = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 });
    if (takesOne) dialog.close();
    const added = await add([new File([blob], "camera.jpg")]);
    note.textContent = `${(taken += added)} taken`;
  };
  one("#close-camera").onclick = () => dialog.close();
  dialog.onclose = () => video.srcObject.getTracks().forEach((track) => track.stop());
  dialog.showModal();
  video.play();
}
