import { send } from "../api.js";
import { onSubmit } from "../forms.js";

onSubmit(document.getElementById("erase"), async (values, form) => {
  await send("/api/erase", values);
  form.reset();
  location.reload();
});
